import { clamp } from "../maths.ts";
import type { RewardSummary } from "./model.ts";

/** The mean reward, kept away from 0 and 1 by one imagined reward of a half. */
export function typicalReward({ mean, count, dispersion }: RewardSummary): number {
  return clamp((mean * count + dispersion / 2) / (count + dispersion), 1e-12, 1 - 1e-12);
}

/** The variance of one reward around its arm's mean, on the scale from 0 to 1. Never 0. */
export function rewardVariance(rewards: RewardSummary): number {
  const typical = typicalReward(rewards);
  return Math.max(rewards.dispersion * typical * (1 - typical), 1e-24);
}

/** Steadier rewards than clicks have smaller gradients, and deserve steps this many times as long. */
export function stepGain({ dispersion }: RewardSummary): number {
  return Math.min(1 / Math.sqrt(dispersion), 100);
}

/** Where rewards are rare, this many misses for each say nearly all that the misses can. */
const MISSES_PER_REWARD = 5;
/** Some visitors may reward far more often than most, and their misses must not become too few. */
const FEWEST_MISSES = 0.25;

/** The share of misses that a costly model goes over, each counting for those that it skips. */
export function missesKept(rewards: RewardSummary, exclusive: boolean): number {
  // Where exactly one arm is right, a miss also tells of the others.
  if (exclusive) return 1;
  return clamp((MISSES_PER_REWARD * typicalReward(rewards)) / rewards.dispersion, FEWEST_MISSES, 1);
}
