import type { Random } from "../../random.ts";
import type { Sample } from "./sample.ts";
import { exclusiveRates, isPure, separateRates, splitMerit, type Tally, type Tree } from "./tree.ts";

const SPLITS_TRIED = 8;
/** A split is judged on at most this many of a node's examples, and more where rewards are rare. */
const JUDGED = 100;
const MOST_DEPTH = 30;
/** Keeps a tree to about this many rates. */
const MOST_RATES = 16_000;

/** Grows extremely randomised trees (Geurts, Ernst and Wehenkel 2006). */
export class Nursery {
  readonly #sample: Sample;
  readonly #random: Random;
  /** The examples, arranged so that each node's are together. */
  readonly #order: Int32Array;
  /** The examples that a split is judged on, and those of them above its threshold, with a tally of each. */
  readonly #judged: Int32Array;
  readonly #above: Int32Array;
  readonly #ofJudged: Tally;
  readonly #ofAbove: Tally;
  /** For each depth on the way to the present node: its rates, and the tally of a second child. */
  readonly #levels: { readonly rates: Float64Array; readonly tally: Tally }[];
  /** The fewest examples that are split, and the most that a split is judged on. */
  #leastNode = 0;
  #mostJudged = 0;
  readonly #nodes: number[] = [];
  readonly #thresholds: number[] = [];
  readonly #rates: number[] = [];

  constructor(sample: Sample, random: Random) {
    const { size, outputs } = sample;
    this.#sample = sample;
    this.#random = random;
    this.#order = new Int32Array(size);
    this.#judged = new Int32Array(size);
    this.#above = new Int32Array(size);
    this.#ofJudged = new Float64Array(2 * outputs);
    this.#ofAbove = new Float64Array(2 * outputs);
    this.#levels = Array.from({ length: MOST_DEPTH + 2 }, () => ({
      rates: new Float64Array(outputs),
      tally: new Float64Array(2 * outputs),
    }));
  }

  grow(): Tree {
    const { outputs, exclusive, meanReward, shrinkage } = this.#sample;
    const { rates, tally } = this.#levels[0];
    const size = this.#draw();
    const share = size / this.#sample.size;
    this.#leastNode = Math.ceil(Math.max(2, share * 4 * (shrinkage - 1), (size * outputs) / MOST_RATES));
    this.#mostJudged = Math.ceil(share * (JUDGED + 10 * shrinkage));
    this.#nodes.length = this.#thresholds.length = this.#rates.length = 0;
    rates.fill(exclusive ? 1 / outputs : meanReward);
    this.#tally(tally, this.#order, 0, size);
    this.#branch(0, size, 0, tally);
    return {
      nodes: new Int32Array(this.#nodes),
      thresholds: new Float32Array(this.#thresholds),
      rates: new Float32Array(this.#rates),
    };
  }

  /** Picks a tree's examples, and returns how many. */
  #draw(): number {
    const { size, rewards, misses } = this.#sample;
    let count = 0;
    for (let i = 0; i < size; i++) {
      if (misses === 1 || rewards[i] !== 0 || this.#random.uniform() < misses) this.#order[count++] = i;
    }
    return count;
  }

  /** `all` is the node's tally, which it uses up. */
  #branch(from: number, to: number, depth: number, all: Tally): void {
    const { exclusive, shrinkage, columns } = this.#sample;
    const node = this.#thresholds.push(0) - 1;
    this.#nodes.push(-1, this.#rates.length);
    const { rates, tally: second } = this.#levels[depth + 1];
    (exclusive ? exclusiveRates : separateRates)(all, this.#levels[depth].rates, shrinkage, rates);
    const splittable = to - from >= this.#leastNode && depth < MOST_DEPTH && !isPure(all);
    const feature = splittable ? this.#chooseSplit(node, from, to) : -1;
    if (feature < 0) {
      for (let arm = 0; arm < rates.length; arm++) this.#rates.push(rates[arm]);
      return;
    }
    const middle = this.#partition(from, to, feature, this.#thresholds[node]);
    this.#tally(second, this.#order, middle, to);
    for (let at = 0; at < all.length; at++) all[at] -= second[at];
    this.#nodes[2 * node] = columns[feature];
    this.#branch(from, middle, depth + 1, all);
    this.#nodes[2 * node + 1] = this.#thresholds.length;
    this.#branch(middle, to, depth + 1, second);
  }

  /** Tries thresholds between the values of random pairs of examples. Returns the best feature, or -1. */
  #chooseSplit(node: number, from: number, to: number): number {
    const { matrix, room, columns, shrinkage, exclusive } = this.#sample;
    const random = this.#random;
    const stride = Math.ceil((to - from) / this.#mostJudged);
    let judged = 0;
    for (let i = from + random.below(stride); i < to; i += stride) this.#judged[judged++] = this.#order[i];
    this.#tally(this.#ofJudged, this.#judged, 0, judged);
    let best = -1;
    let bestMerit = -1;
    const tries = Math.min(SPLITS_TRIED, to - from);
    for (let tried = 0, draws = 0; tried < tries && draws < 10 * SPLITS_TRIED && columns.length > 0; draws++) {
      const feature = random.below(columns.length);
      const one = matrix[feature * room + this.#order[from + random.below(to - from)]];
      const other = matrix[feature * room + this.#order[from + random.below(to - from)]];
      if (one === other) continue;
      tried++;
      const threshold = Math.fround(one + (other - one) * random.uniform());
      this.#tally(this.#ofAbove, this.#above, 0, this.#findAbove(judged, feature, threshold));
      const merit = splitMerit(this.#ofJudged, this.#ofAbove, shrinkage, exclusive);
      if (merit <= bestMerit) continue;
      bestMerit = merit;
      best = feature;
      this.#thresholds[node] = threshold;
    }
    return best;
  }

  #tally(into: Tally, examples: Int32Array, from: number, to: number): void {
    const { arms, weights, rewards } = this.#sample;
    for (let at = 0; at < into.length; at++) into[at] = 0;
    for (let i = from; i < to; i++) {
      const example = examples[i];
      const at = 2 * arms[example];
      into[at] += weights[example];
      into[at + 1] += rewards[example];
    }
  }

  // The two loops below add a comparison instead of branching on it: the branch cannot be predicted.

  /** Returns how many. Most features are 0 for most examples, so this is the smaller side. */
  #findAbove(count: number, feature: number, threshold: number): number {
    const { matrix, room } = this.#sample;
    const judged = this.#judged;
    const above = this.#above;
    const offset = feature * room;
    let found = 0;
    for (let i = 0; i < count; i++) {
      const example = judged[i];
      above[found] = example;
      found += +(matrix[offset + example] > threshold);
    }
    return found;
  }

  #partition(from: number, to: number, feature: number, threshold: number): number {
    const { matrix, room } = this.#sample;
    const order = this.#order;
    const offset = feature * room;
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
