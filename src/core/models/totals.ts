import type { Entry } from "../catalogue.ts";
import type { Example } from "./model.ts";

/** A batch summed up by arm, in the order that they first come. Arms with no row count as one. */
export class BatchTotals {
  readonly arms: Entry[] = [];
  readonly weights: number[] = [];
  readonly rewards: number[] = [];
  /** Each example's place among the arms. */
  readonly places: number[] = [];
  readonly weight: number;

  constructor(examples: readonly Example[]) {
    const places = new Map<number, number>();
    let total = 0;
    for (let i = 0; i < examples.length; i++) {
      const { arm, weight, reward } = examples[i];
      let place = places.get(arm.row);
      if (place === undefined) {
        place = this.arms.push(arm) - 1;
        places.set(arm.row, place);
        this.weights.push(0);
        this.rewards.push(0);
      }
      this.places.push(place);
      this.weights[place] += weight;
      this.rewards[place] += reward;
      total += weight;
    }
    this.weight = total;
  }
}

const known = new WeakMap<readonly Example[], BatchTotals>();

/** A dozen models learn the same batch, which is summed once. */
export function totalsOf(examples: readonly Example[]): BatchTotals {
  const totals = known.get(examples) ?? new BatchTotals(examples);
  known.set(examples, totals);
  return totals;
}
