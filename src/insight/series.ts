import {
  bucketValue,
  DECISIONS,
  FIRST_LANE,
  HELD_DECISIONS,
  HELD_REWARD,
  REWARD,
  TIERS,
  tierFor,
  timelineOf,
} from "../ledger/counts/timeline.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { DAY_MS, HOUR_MS } from "../ledger/time.ts";

export const RANGES = { hour: HOUR_MS, day: DAY_MS, week: 7 * DAY_MS, month: 30 * DAY_MS, all: 180 * DAY_MS };
export type Range = keyof typeof RANGES;

/** Sums by the time of the decision. Each list has a number for each of `times`. */
export interface Series {
  readonly stepSeconds: number;
  /** The start of each step, in seconds since 1970. */
  readonly times: number[];
  /** The holdout's included. */
  readonly decisions: number[];
  readonly reward: number[];
  readonly holdout: { readonly decisions: number[]; readonly reward: number[] };
  /** The busiest arms. */
  readonly arms: { readonly id: string; readonly decisions: number[] }[];
}

/** The range up to now, or the scenario's life if that is shorter, in at most about `points` steps. */
export function seriesOf(ledger: Ledger, range: Range, now: number, points = 60): Series {
  const timeline = timelineOf(ledger);
  const from = Math.min(now, Math.max(now - RANGES[range], timeline.first));
  const tier = tierFor(from, now);
  const { stepMs } = TIERS[tier];
  const merged = Math.max(1, Math.ceil((now - from) / stepMs / points));
  let [first, last] = [from, now].map((time) => Math.floor(time / stepMs / merged));
  // The current step's events may all be in the queue still, which would read as a drop to nothing.
  if (last > first && (ledger.head.lastDecision ?? 0) < last * merged * stepMs) last--;
  const stamps = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * merged);
  const sums = (place: number): number[] =>
    stamps.map((stamp) => {
      let total = 0;
      for (let i = 0; i < merged; i++) total += bucketValue(timeline, tier, stamp + i, place);
      return total;
    });
  return {
    stepSeconds: (merged * stepMs) / 1000,
    times: stamps.map((stamp) => (stamp * stepMs) / 1000),
    decisions: sums(DECISIONS),
    reward: sums(REWARD),
    holdout: { decisions: sums(HELD_DECISIONS), reward: sums(HELD_REWARD) },
    arms: timeline.lanes.map(({ id }, lane) => ({ id, decisions: sums(FIRST_LANE + lane) })),
  };
}
