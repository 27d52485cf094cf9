import type { Entry } from "../catalogue.ts";
import { clamp } from "../maths.ts";

/** How fast the level may wander: the variance that one observation adds to its log-odds. */
const SPEEDS = [1e-9, 3e-8, 1e-6, 1e-5, 1e-4, 1e-3];
/** No speed falls further behind the best than this log-likelihood, so any can come back. */
const SPEED_FLOOR = 8;
const LEVEL_LIMIT = 8;
const LEAST_SOURCE = 0.01;
const MOST_SOURCES = 32;
/** Observations wait until they hold about a click's worth of information. */
const LEAST_CURVATURE = 1;

/** A level that all arms share, in log-odds, as when a whole site is busier at night. One Kalman filter for each speed. */
export interface Tide {
  level: number;
  readonly filters: { mean: number; variance: number; score: number }[];
  /** The arms that the level was mostly read from, each followed by its share. The first share of 0 ends them. */
  readonly sources: Float64Array;
  readonly waiting: { elapsed: number; slope: number; curvature: number };
}

/** What one arm's part of a batch says of the level: its log-likelihood's slope and curvature there. */
export interface Reading {
  readonly arm: Entry;
  slope: number;
  curvature: number;
  /** The variance of the arm's own log-odds. */
  doubt: number;
}

export function newTide(): Tide {
  const filters = SPEEDS.map(() => ({ mean: 0, variance: 0, score: 0 }));
  return {
    level: 0,
    filters,
    sources: new Float64Array(2 * MOST_SOURCES),
    waiting: { elapsed: 0, slope: 0, curvature: 0 },
  };
}

function keyOf({ row, since }: Entry): number {
  return since * 2 ** 20 + row;
}

/**
 * How far the level is this arm's own doing. That share of its observations says nothing of how it compares with
 * the others: an arm that is shown alone cannot be told from the tide.
 */
export function sourceShare({ sources }: Tide, arm: Entry): number {
  const key = keyOf(arm);
  for (let at = 0; at < sources.length && sources[at + 1] > 0; at += 2) if (sources[at] === key) return sources[at + 1];
  return 0;
}

/** Restates the `variances` of arms' log-odds as those of their distance from the level, which is what tells them apart. */
export function againstLevel(tide: Tide, arms: readonly Entry[], variances: Float64Array): void {
  let ofLevel = 0;
  for (let i = 0; i < arms.length; i++) {
    const share = sourceShare(tide, arms[i]);
    ofLevel += share * share * variances[i];
    variances[i] *= 1 - 2 * share;
  }
  for (let i = 0; i < arms.length; i++) variances[i] = Math.max(0, variances[i] + ofLevel);
}

/** Takes in a batch of `elapsed` observations. */
export function followTide(tide: Tide, elapsed: number, readings: readonly Reading[]): void {
  const { waiting } = tide;
  let curvature = 0;
  let doubt = 0;
  for (let i = 0; i < readings.length; i++) {
    waiting.slope += readings[i].slope;
    curvature += readings[i].curvature;
    doubt += readings[i].curvature ** 2 * readings[i].doubt;
  }
  waiting.elapsed += elapsed;
  waiting.curvature += curvature;
  if (!(curvature > 0) || waiting.curvature < LEAST_CURVATURE) return;
  // With many observations a Newton step is sound only nearby; with few it must stay linear, or single clicks are lost.
  const reach = 1 + 2 / waiting.curvature;
  const step = clamp(waiting.slope / waiting.curvature, -reach, reach);
  const gain = filter(tide, waiting.elapsed, tide.level + step, 1 / waiting.curvature + doubt / curvature ** 2);
  // Rewards that the step did not reach may have come ahead of their weight, so they wait for it.
  waiting.slope = Math.max(0, waiting.slope - step * waiting.curvature);
  waiting.elapsed = waiting.curvature = 0;
  creditSources(tide, readings, gain, curvature);
}

function creditSources({ sources }: Tide, readings: readonly Reading[], gain: number, curvature: number): void {
  const shares = new Map<number, number>();
  for (let at = 0; at < sources.length && sources[at + 1] > 0; at += 2)
    shares.set(sources[at], sources[at + 1] * (1 - gain));
  for (let i = 0; i < readings.length; i++) {
    const key = keyOf(readings[i].arm);
    shares.set(key, (shares.get(key) ?? 0) + (gain * readings[i].curvature) / curvature);
  }
  const least = LEAST_SOURCE * Math.min(1, 10 * gain);
  let at = 0;
  shares.forEach((share, key) => {
    if (!(share > least) || at === sources.length) return;
    sources[at++] = key;
    sources[at++] = share;
  });
  sources.fill(0, at);
}

/** Moves the level towards one that was `seen` with this `noise`, and returns how far. */
function filter(tide: Tide, elapsed: number, seen: number, noise: number): number {
  const { filters } = tide;
  let best = -Infinity;
  for (let i = 0; i < filters.length; i++) {
    const each = filters[i];
    each.variance += SPEEDS[i] * elapsed;
    const gain = each.variance / (each.variance + noise);
    const error = seen - each.mean;
    each.score -= 0.5 * ((error * error) / (each.variance + noise) + Math.log(1 + each.variance / noise));
    each.mean = clamp(each.mean + gain * error, -LEVEL_LIMIT, LEVEL_LIMIT);
    each.variance = gain * noise;
    best = Math.max(best, each.score);
  }
  let total = 0;
  let level = 0;
  let variance = 0;
  for (let i = 0; i < filters.length; i++) {
    const each = filters[i];
    each.score = Math.max(each.score - best, -SPEED_FLOOR);
    const weight = Math.exp(each.score);
    total += weight;
    level += weight * each.mean;
    variance += weight * each.variance;
  }
  tide.level = level / total;
  return variance / total / noise;
}
