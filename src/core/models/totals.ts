import type { Entry } from "../catalogue.ts";
import { sum } from "../maths.ts";
import type { Example } from "./model.ts";

/** A batch summed up by arm, in the order that they first come. Arms with no row count as one. */
class BatchTotals {
  readonly arms: Entry[] = [];
  /** Each example's place among the arms. */
  readonly places: Int32Array;
  readonly weights: Float64Array;
  readonly rewards: Float64Array;
  readonly weight: number;

  constructor(examples: readonly Example[]) {
    const byRow = new Map<number, number>();
    const places = new Int32Array(examples.length);
    for (let i = 0; i < examples.length; i++) {
      const { arm } = examples[i];
      places[i] = byRow.get(arm.row) ?? this.arms.push(arm) - 1;
      if (places[i] === byRow.size) byRow.set(arm.row, places[i]);
    }
    this.places = places;
    this.weights = new Float64Array(byRow.size);
    this.rewards = new Float64Array(byRow.size);
    for (let i = 0; i < examples.length; i++) {
      this.weights[places[i]] += examples[i].weight;
      this.rewards[places[i]] += examples[i].reward;
    }
    this.weight = sum(this.weights);
  }
}

const known = new WeakMap<readonly Example[], BatchTotals>();

/** A dozen models learn the same batch, which is summed once. */
export function totalsOf(examples: readonly Example[]): BatchTotals {
  const totals = known.get(examples) ?? new BatchTotals(examples);
  known.set(examples, totals);
  return totals;
}
