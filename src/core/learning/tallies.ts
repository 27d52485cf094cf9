import type { Entry } from "../catalogue.ts";
import { clamp } from "../maths.ts";
import { type ArmTable, newArmTable, readAt, writeAll, writeAt } from "../models/arm-table.ts";
import type { RewardSummary } from "../models/model.ts";

const [SUM, SLACK, COUNT] = [0, 1, 2];
/** How many observations the pooled dispersion is worth to one arm. */
const POOLED_WEIGHT = 30;
const LEAST_DISPERSION = 1e-9;

/** The rewards that map to 0 and 1. */
export interface RewardScale {
  readonly low: number;
  readonly span: number;
}

export interface TalliesState {
  scale: RewardScale;
  /** Each arm's count. It stands apart because isolates are sent it. */
  readonly counts: ArmTable;
  /** For each arm: the sum of rewards y, and the sum of y(1 − y), which is 0 for clicks. */
  readonly sums: ArmTable;
  /** The two sums and the count over all arms. */
  readonly totals: Float64Array;
  /** The sum over arms of count × mean × (1 − mean): their squared errors, had the rewards been clicks. */
  clickErrors: number;
}

export function newTallies(scale: RewardScale): TalliesState {
  return { scale, counts: newArmTable(1), sums: newArmTable(2), totals: new Float64Array(3), clickErrors: 0 };
}

function clickErrors(count: number, sum: number): number {
  return count > 0 ? Math.max(0, sum * (1 - sum / count)) : 0;
}

/** Lifetime totals for each arm, whatever the policy. They tell how noisy rewards are, and start new models off. */
export class Tallies {
  readonly state: TalliesState;

  constructor(state: TalliesState) {
    this.state = state;
  }

  add(entry: Entry, weight: number, reward: number, slack: number): void {
    const { counts, sums, totals } = this.state;
    // Arms with no row are tallied as one, in the totals alone.
    const countAt = writeAt(counts, entry);
    const at = writeAt(sums, entry);
    const { values } = sums;
    const before = clickErrors(counts.values[countAt], values[at + SUM]);
    counts.values[countAt] += weight;
    values[at + SUM] += reward;
    values[at + SLACK] += slack;
    totals[COUNT] += weight;
    totals[SUM] += reward;
    totals[SLACK] += slack;
    const { mean } = entry.row < 0 ? this.summary() : { mean: 0 };
    const after = clickErrors(counts.values[countAt], values[at + SUM]);
    this.state.clickErrors += entry.row < 0 ? weight * mean * (1 - mean) : after - before;
  }

  of(entry: Entry): { count: number; sum: number } {
    const { counts, sums } = this.state;
    return { count: counts.values[readAt(counts, entry)], sum: sums.values[readAt(sums, entry) + SUM] };
  }

  summary(): RewardSummary {
    const { totals, clickErrors: errors } = this.state;
    const count = totals[COUNT];
    const mean = count > 0 ? clamp(totals[SUM] / count, 0, 1) : 0.5;
    // Two imagined errors, each as large as the mean reward, keep a few equal rewards from looking like certainty.
    const size = totals[SUM] > 0 ? clamp(1 - totals[SLACK] / totals[SUM], LEAST_DISPERSION, 1) : 1;
    const imagined = 2 * size * Math.min(size, 1 - mean + LEAST_DISPERSION);
    const dispersion = (Math.max(errors - totals[SLACK], 0) + imagined) / (Math.max(errors, 0) + imagined / size);
    return { count, mean, dispersion: clamp(dispersion, LEAST_DISPERSION, 1) };
  }

  dispersionOf(entry: Entry, { mean, dispersion }: RewardSummary): number {
    if (this.state.totals[SLACK] === 0) return 1;
    const { counts, sums } = this.state;
    const { values } = sums;
    const at = readAt(sums, entry);
    const errors = clickErrors(counts.values[readAt(counts, entry)], values[at + SUM]);
    // Where most rewards are 0, it is the others that tell of the spread.
    const imagined = POOLED_WEIGHT * Math.max(mean * (1 - mean), dispersion / 8);
    const own = Math.max(errors - values[at + SLACK], 0);
    return clamp((own + imagined * dispersion) / (errors + imagined), LEAST_DISPERSION, 1);
  }

  /** Restates everything on another scale. */
  rescale(scale: RewardScale): void {
    const { state } = this;
    const factor = state.scale.span / scale.span;
    const shift = (state.scale.low - scale.low) / scale.span;
    const restate = (values: Float64Array, at: number, count: number): void => {
      const [sum, slack] = values.subarray(at, at + 2);
      const squares = factor ** 2 * (sum - slack) + 2 * factor * shift * sum + shift ** 2 * count;
      values[at + SUM] = factor * sum + shift * count;
      values[at + SLACK] = values[at + SUM] - squares;
    };
    const withinArms = state.clickErrors - state.totals[SLACK];
    restate(state.totals, 0, state.totals[COUNT]);
    const [counts, sums] = [state.counts.values, writeAll(state.sums)];
    const [countStride, sumStride] = [state.counts.width + 1, state.sums.width + 1];
    for (let row = 0; sumStride * (row + 1) <= sums.length; row++)
      restate(sums, sumStride * row, counts[countStride * row] ?? 0);
    state.clickErrors = factor ** 2 * withinArms + state.totals[SLACK];
    state.scale = scale;
  }
}
