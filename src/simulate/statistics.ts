import { sum } from "../core/maths.ts";

export function average(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function highest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
}

export interface Summary {
  readonly mean: number;
  /** Between runs. Null, like the interval, after a single run. */
  readonly deviation: number | null;
  /** 95%, for the mean. */
  readonly interval: readonly [number, number] | null;
}

/** Student's t at 97.5%: tabled while few, then by its expansion around the normal, which is within 0.003. */
function studentT(freedom: number): number {
  return (
    [12.706, 4.303, 3.182, 2.776, 2.571][freedom - 1] ??
    1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3
  );
}

/** The mean of independent runs, and how far it can be trusted. */
export function summarise(values: readonly number[]): Summary {
  const mean = average(values);
  const freedom = values.length - 1;
  if (freedom < 1) return { mean, deviation: null, interval: null };
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / freedom);
  const margin = (studentT(freedom) * deviation) / Math.sqrt(values.length);
  return { mean, deviation, interval: [mean - margin, mean + margin] };
}
