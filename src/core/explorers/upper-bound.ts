import { grown, normalise } from "../maths.ts";
import type { Estimates } from "../models/model.ts";
import { rewardVariance } from "../models/rewards.ts";

/** Arms as an upper confidence bound sees them: the bound is mean + reach / √count. */
export interface Bounds {
  readonly size: number;
  readonly mean: Float64Array;
  readonly count: Float64Array;
}

/** A frozen model is expected to serve one decision for each arm, and this share of as many as it has seen. */
const BATCH_SHARE = 0.05;
/** Without a bonus the method is greedy; this much keeps its arithmetic finite. */
const LEAST_REACH = 1e-9;
const MOST_STEPS = 50;

/**
 * UCB for a batch. Played one decision at a time with no rewards coming back, UCB would show the top arm until its bound
 * fell to the next one's, then both, and so on. This finds the level that a batch would bring them down to, and gives
 * each arm its part of that batch. Plain UCB would send every decision on a snapshot to one arm.
 */
export function upperBoundChances({ size, mean, count }: Bounds, bonus: number, into: Float64Array): void {
  const reach = Math.max(bonus, LEAST_REACH);
  let batch = size;
  let top = mean[0];
  for (let i = 0; i < size; i++) {
    batch += BATCH_SHARE * count[i];
    if (mean[i] > top) top = mean[i];
  }
  // The level is measured from the best mean, in reaches. No arm can take more than the batch, which bounds it below.
  let level = 0;
  for (let i = 0; i < size; i++) level = Math.max(level, 1 / Math.sqrt(count[i] + batch) - (top - mean[i]) / reach);
  // The total is convex and falling in the level, so Newton's method climbs to the answer without passing it.
  for (let step = 0; step < MOST_STEPS; step++) {
    let total = 0;
    let slope = 0;
    for (let i = 0; i < size; i++) {
      const nearness = 1 / (level + (top - mean[i]) / reach);
      into[i] = Math.max(0, nearness * nearness - count[i]);
      total += into[i];
      if (into[i] > 0) slope += 2 * nearness * nearness * nearness;
    }
    if (total < 1.01 * batch) break;
    level += (total - batch) / slope;
  }
  normalise(into, size);
}

let counts = new Float64Array(16);
/** Keeps a batch from being lost in the rounding of a count. */
const MOST_COUNT = 1e12;

/** A model's estimates as bounds: each counts for as many observations as would give its deviation. */
export function boundsOf({ size, mean, deviation, rewards }: Estimates): Bounds {
  counts = grown(counts, size);
  const noise = rewardVariance(rewards);
  for (let i = 0; i < size; i++) counts[i] = Math.min(noise / deviation[i] ** 2, MOST_COUNT);
  return { size, mean, count: counts };
}

let means = new Float64Array(16);

/** Plain means as bounds. An untried arm is taken to equal the best, so that its bonus alone earns it a trial. */
export function countedBounds({ size, mean, count }: Estimates): Bounds {
  means = grown(means, size);
  let top = 0;
  for (let i = 0; i < size; i++) if (count[i] > 0 && mean[i] > top) top = mean[i];
  for (let i = 0; i < size; i++) means[i] = count[i] > 0 ? mean[i] : top;
  return { size, mean: means, count };
}

/** UCB1's bonus for an arm with one observation: c·√(2 ln t). If `c` is not given, it is 0.7 deviations of a reward. */
export function ucb1Reach({ size, count, rewards }: Estimates, c: number | undefined): number {
  let rounds = 2;
  for (let i = 0; i < size; i++) rounds += count[i];
  return (c ?? Math.sqrt(rewardVariance(rewards) / 2)) * Math.sqrt(2 * Math.log(rounds));
}
