import type { Random } from "../../random.ts";

const ROUNDS = 20;

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = Math.min(a.length, b.length) - 1; i >= 0; i--) total += a[i] * b[i];
  return total;
}

function addScaled(into: Float64Array, scale: number, vector: Float64Array): void {
  for (let i = Math.min(into.length, vector.length) - 1; i >= 0; i--) into[i] += scale * vector[i];
}

/** The top `rank` right singular vectors of `rows`, cut to `span` columns, by power iteration. Fewer if the rows span fewer. */
export function topDirections(
  rows: readonly Float64Array[],
  span: number,
  rank: number,
  random: Random,
): Float64Array[] {
  const found: Float64Array[] = [];
  let strongest = 0;
  while (found.length < rank) {
    let direction = Float64Array.from({ length: span }, () => random.normal());
    let strength = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const next = new Float64Array(span);
      for (const row of rows) addScaled(next, dot(row, direction), row);
      for (const earlier of found) addScaled(next, -dot(earlier, next), earlier);
      strength = Math.sqrt(dot(next, next));
      if (strength <= 1e-9 * strongest) return found;
      direction = next.map((value) => value / strength);
    }
    strongest ||= strength;
    found.push(direction);
  }
  return found;
}
