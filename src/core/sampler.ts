import type { Entry } from "./catalogue.ts";
import { digester } from "./digest.ts";
import { hashText, type Random, toUnit } from "./random.ts";

const shortDigest = digester(8);

/** Stands for a `userId` wherever one is stored. The salt differs by scenario, so holdouts do too. */
export function visitorOf(userId: string, salt: string): string {
  return shortDigest(`${salt}:${userId}`);
}

/** A number between 0 and 1 that places a request in or out of the holdout; always the same for one visitor. */
export function holdoutDraw(visitor: string | undefined, random: Random): number {
  return visitor === undefined ? random.uniform() : toUnit(hashText(visitor));
}

/** The one place that picks an arm. Returns its index in `arms`. */
export function draw(
  arms: readonly Entry[],
  chances: Float64Array,
  slot: number,
  visitor: string | undefined,
  random: Random,
): number {
  let chosen = 0;
  if (visitor === undefined) {
    let left = random.uniform();
    for (let i = 0; i < arms.length && left > 0; i++) {
      if (chances[i] > 0) chosen = i;
      left -= chances[i];
    }
    return chosen;
  }
  // A race of exponential clocks, each fixed by the visitor and the arm: when the chances move, few winners change.
  const seed = hashText(visitor, slot + 1);
  let earliest = Infinity;
  for (let i = 0; i < arms.length; i++) {
    const finish = -Math.log(toUnit(hashText(arms[i].arm.id, seed))) / chances[i];
    if (finish < earliest) [earliest, chosen] = [finish, i];
  }
  return chosen;
}
