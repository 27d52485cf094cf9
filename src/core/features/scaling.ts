import { clamp, sum } from "../maths.ts";

/** A rising curve from raw numbers to scores of about mean 0 and deviation 1, straight between its knots. */
export interface Scale {
  readonly knots: readonly number[];
  readonly scores: readonly number[];
  /** Whether the numbers may be codes, such as weekdays, whose order means nothing. */
  readonly coded?: boolean;
}

/** Keeps squares finite. */
const RAW_LIMIT = 1e100;
const SCORE_LIMIT = 5;

export function bounded(raw: number): number {
  return clamp(raw, -RAW_LIMIT, RAW_LIMIT);
}

export function score({ knots, scores }: Scale, raw: number): number {
  const last = knots.length - 1;
  if (last < 1) return 0;
  let upper = 1;
  while (upper < last && knots[upper] < raw) upper++;
  const slope = (scores[upper] - scores[upper - 1]) / (knots[upper] - knots[upper - 1]);
  // Past the ends, order is kept but distance counts for less and less.
  if (raw > knots[last]) return Math.min(scores[last] + 0.5 * Math.log1p(2 * slope * (raw - knots[last])), SCORE_LIMIT);
  if (raw < knots[0]) return Math.max(scores[0] - 0.5 * Math.log1p(2 * slope * (knots[0] - raw)), -SCORE_LIMIT);
  return scores[upper - 1] + slope * (raw - knots[upper - 1]);
}

const KNOT_RANKS = [0, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 1];

/** Tukey's approximation to the normal quantile. */
function normalScore(rank: number): number {
  return 4.91 * (rank ** 0.14 - (1 - rank) ** 0.14);
}

/**
 * Standardises well-behaved numbers. Skewed or heavy-tailed ones get the normal score of their rank,
 * which is the logarithm for amounts and is not moved by outliers.
 */
function fitCurve(sample: readonly number[]): Scale {
  const sorted = sample.toSorted((a, b) => a - b);
  const size = sorted.length;
  const mean = sum(sorted) / size;
  const deviation = Math.sqrt(sum(sorted.map((raw) => (raw - mean) ** 2)) / size);
  const ends = [sorted[0], sorted[size - 1]];
  if (!(ends[1] > ends[0] && deviation > 0)) return { knots: [ends[0]], scores: [0] };
  const moment = (power: number): number => sum(sorted.map((raw) => ((raw - mean) / deviation) ** power)) / size;
  if (Math.abs(moment(3)) < 1 && moment(4) < 5) {
    return { knots: ends, scores: ends.map((raw) => (raw - mean) / deviation) };
  }
  const knots = KNOT_RANKS.map((rank) => sorted[Math.round(rank * (size - 1))]).filter(
    (knot, i, all) => i === 0 || knot - all[i - 1] > 1 / RAW_LIMIT,
  );
  const midRank = (knot: number): number => (sorted.indexOf(knot) + sorted.lastIndexOf(knot) + 1) / (2 * size);
  return { knots, scores: knots.map((knot) => normalScore(midRank(knot))) };
}

const MOST_CODES = 12;

export function fitScale(sample: readonly number[]): Scale {
  const distinct = new Set(sample).size;
  const coded = distinct > 2 && distinct <= Math.min(MOST_CODES, sample.length / 4) && sample.every(Number.isInteger);
  const { knots, scores } = fitCurve(sample);
  return { knots, scores, coded };
}

/** Whether `scale` still suits `sample`. Replacing it changes what learned weights mean, so it takes a large shift. */
export function stillFits(scale: Scale, sample: readonly number[]): boolean {
  if (scale.knots.length < 2) return false;
  let total = 0;
  let squares = 0;
  for (const raw of sample) {
    const value = score(scale, raw);
    total += value;
    squares += value * value;
  }
  const mean = total / sample.length;
  const variance = squares / sample.length - mean * mean;
  return Math.abs(mean) < 1.5 && variance < 6 && (variance > 0.002 || new Set(sample).size < 8);
}
