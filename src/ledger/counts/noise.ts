import { clamp } from "../../core/maths.ts";
import { rewardRange } from "../../core/reward.ts";
import type { Ledger } from "../ledger.ts";
import { timelineOf } from "./timeline.ts";

/** Rewards as if they were clicks: a mean of x, from 0 at `floor` to 1 at `floor + span`, has variance dispersion·x(1 − x). */
export interface Noise {
  readonly floor: number;
  readonly span: number;
  /** The scenario's mean on that scale, never quite 0 or 1. */
  readonly mean: number;
  /** 1 for clicks. Less for rewards between the ends, and more when visitors repeat themselves. */
  readonly dispersion: number;
}

/** The dispersion starts at 1, and that belief counts for this many rewards. */
const PRIOR_REWARDS = 5;
/** Amounts have no ceiling, so one is put well above their typical size. */
const HEADROOM = 4;

export function noiseOf(ledger: Ledger): Noise {
  const { min, max, open } = rewardRange(ledger.settings.reward);
  const { squares, binDecisions, binRewards } = timelineOf(ledger);
  const decisions = Math.max(1, ledger.head.decisions);
  const rate = ledger.head.reward / decisions;
  const independent = Math.max(0, squares / decisions - rate ** 2);
  const between = binRewards.reduce((sum, reward, bin) => sum + (reward - rate * binDecisions[bin]) ** 2, 0);
  const variance = Math.max(independent, between / decisions);

  // Events with a negative worth can take totals below the declared range.
  const worths = Object.values(ledger.settings.reward.events ?? {}).map(({ value }) => Number(value) || 0);
  const floor = Math.min(min, rate, min + worths.reduce((sum, worth) => sum + Math.min(0, worth), 0));
  const above = rate - floor;
  const span = open && above > 0 ? HEADROOM * (independent / above + above) : max - floor;
  const mean = clamp(above / span, 0.5 / (decisions + 1), 1 - 0.5 / (decisions + 1));
  const rewards = decisions * Math.min(mean, 1 - mean);
  const measured = variance / (span ** 2 * mean * (1 - mean));
  return { floor, span, mean, dispersion: (rewards * measured + PRIOR_REWARDS) / (rewards + PRIOR_REWARDS) };
}
