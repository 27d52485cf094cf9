import type { Random } from "../../random.ts";
import { exclusiveRates, isPure, separateRates, splitMerit, type Tally, type Tree } from "./tree.ts";

/** Examples laid out for growing trees. `matrix` holds one feature after another, each for all examples. */
export interface Sample {
  readonly size: number;
  readonly matrix: Float32Array;
  /** The context column of each feature. */
  readonly columns: readonly number[];
  /** Each example's arm, numbered from 0 to `outputs`. */
  readonly arms: Int32Array;
  readonly weights: Float32Array;
  readonly rewards: Float32Array;
  readonly outputs: number;
  readonly meanReward: number;
  /** How many observations a node's parent is worth to it. */
  readonly shrinkage: number;
  /** Whether exactly one arm is right for each context. */
  readonly exclusive: boolean;
}

const SPLITS_TRIED = 8;
/** A split is judged on at most this many of a node's examples, and more where rewards are rare. */
const JUDGED = 100;
const MOST_DEPTH = 30;
/** Keeps a tree to about this many rates. */
const MOST_RATES = 16_000;

/** Grows an extremely randomised tree (Geurts, Ernst and Wehenkel 2006). */
export function growTree(sample: Sample, random: Random): Tree {
  return new Sapling(sample, random).grown();
}

class Sapling {
  readonly #sample: Sample;
  readonly #random: Random;
  /** The examples, arranged so that each node's are together. */
  readonly #order: Int32Array;
  readonly #nodes: number[] = [];
  readonly #thresholds: number[] = [];
  readonly #rates: number[] = [];
  readonly #all: Tally;
  readonly #left: Tally;
  /** The rates at each depth on the way to the present node. */
  readonly #levels: Float64Array[];
  readonly #leastNode: number;

  constructor(sample: Sample, random: Random) {
    const { size, outputs, shrinkage } = sample;
    this.#sample = sample;
    this.#random = random;
    this.#order = new Int32Array(size).map((_, i) => i);
    this.#all = new Float64Array(2 * outputs);
    this.#left = new Float64Array(2 * outputs);
    this.#levels = Array.from({ length: MOST_DEPTH + 2 }, () => new Float64Array(outputs));
    this.#leastNode = Math.max(2, 4 * (shrinkage - 1), (size * outputs) / MOST_RATES);
  }

  grown(): Tree {
    const { size, outputs, exclusive, meanReward } = this.#sample;
    this.#levels[0].fill(exclusive ? 1 / outputs : meanReward);
    this.#grow(0, size, 0);
    return {
      nodes: new Int32Array(this.#nodes),
      thresholds: new Float32Array(this.#thresholds),
      rates: new Float32Array(this.#rates),
    };
  }

  #grow(from: number, to: number, depth: number): void {
    const { exclusive, shrinkage, columns } = this.#sample;
    const node = this.#thresholds.push(0) - 1;
    this.#nodes.push(-1, this.#rates.length);
    const rates = this.#levels[depth + 1];
    this.#tally(this.#all, from, to, 1, 0, Infinity);
    (exclusive ? exclusiveRates : separateRates)(this.#all, this.#levels[depth], shrinkage, rates);
    const splittable = to - from >= this.#leastNode && depth < MOST_DEPTH && !isPure(this.#all);
    const feature = splittable ? this.#chooseSplit(node, from, to) : -1;
    if (feature < 0) {
      for (let arm = 0; arm < rates.length; arm++) this.#rates.push(rates[arm]);
      return;
    }
    const middle = this.#partition(from, to, feature, this.#thresholds[node]);
    this.#nodes[2 * node] = columns[feature];
    this.#grow(from, middle, depth + 1);
    this.#nodes[2 * node + 1] = this.#thresholds.length;
    this.#grow(middle, to, depth + 1);
  }

  /** Tries thresholds between the values of random pairs of examples. Returns the best feature, or -1. */
  #chooseSplit(node: number, from: number, to: number): number {
    const { matrix, size, columns, shrinkage, exclusive } = this.#sample;
    const random = this.#random;
    const stride = Math.ceil((to - from) / (JUDGED + 10 * shrinkage));
    const start = from + random.below(stride);
    if (stride > 1) this.#tally(this.#all, start, to, stride, 0, Infinity);
    let best = -1;
    let bestMerit = -1;
    const tries = Math.min(SPLITS_TRIED, to - from);
    for (let tried = 0, draws = 0; tried < tries && draws < 10 * SPLITS_TRIED && columns.length > 0; draws++) {
      const feature = random.below(columns.length);
      const one = matrix[feature * size + this.#order[from + random.below(to - from)]];
      const other = matrix[feature * size + this.#order[from + random.below(to - from)]];
      if (one === other) continue;
      tried++;
      const threshold = Math.fround(one + (other - one) * random.uniform());
      this.#tally(this.#left, start, to, stride, feature, threshold);
      const merit = splitMerit(this.#all, this.#left, shrinkage, exclusive);
      if (merit <= bestMerit) continue;
      bestMerit = merit;
      best = feature;
      this.#thresholds[node] = threshold;
    }
    return best;
  }

  // The two loops below multiply by a comparison instead of branching on it: the branch cannot be predicted.

  #tally(into: Tally, from: number, to: number, stride: number, feature: number, threshold: number): void {
    const { matrix, size, arms, weights, rewards } = this.#sample;
    const order = this.#order;
    const offset = feature * size;
    for (let at = 0; at < into.length; at++) into[at] = 0;
    for (let i = from; i < to; i += stride) {
      const example = order[i];
      const inside = +(matrix[offset + example] <= threshold);
      const at = 2 * arms[example];
      into[at] += inside * weights[example];
      into[at + 1] += inside * rewards[example];
    }
  }

  #partition(from: number, to: number, feature: number, threshold: number): number {
    const { matrix, size } = this.#sample;
    const order = this.#order;
    const offset = feature * size;
    let middle = from;
    for (let i = from; i < to; i++) {
      const example = order[i];
      order[i] = order[middle];
      order[middle] = example;
      middle += +(matrix[offset + example] <= threshold);
    }
    return middle;
  }
}
