import type { Vector } from "../../features/vector.ts";
import { clamp } from "../../maths.ts";
import type { ArmTable } from "../arm-table.ts";
import type { Estimates, Example, Lesson, Lineup, Model, ModelRecipe, Reassigned, World } from "../model.ts";
import { CONTEXT_COLUMNS, SEATS } from "../sizes.ts";
import { addSupport, deviationOf, newSupport, overallRate } from "../support.ts";
import { MOST_EXAMPLES, Sample } from "./sample.ts";
import { leafOf, type Tree } from "./tree.ts";
import { Nursery } from "./tree-growing.ts";

const TREES = 24;
/** Each new example pays for growing a tree on this many old ones: at first, in the long run, and at most in one batch. */
const EARLY_WORK = 150;
const LATE_WORK = 25;
const MOST_WORK = 50_000;

interface ForestState {
  /** Oldest first, each with the seat of each of its outputs; -1 where that has changed hands since. */
  trees: (Tree & { readonly seats: number[] })[];
  readonly support: ArmTable;
  seen: number;
  allowance: number;
}

/** A forest over the context, whose oldest trees are regrown on the latest examples. It ignores arms' features. */
export function forestModel(exclusive: boolean): ModelRecipe<ForestState> {
  return {
    key: `forest ${exclusive}`,
    costly: true,
    start: () => ({ trees: [], support: newSupport(), seen: 0, allowance: 0 }),
    open: (state, world) => new Forest(state, world, exclusive),
  };
}

class Forest implements Model {
  readonly #state: ForestState;
  readonly #world: World;
  readonly #exclusive: boolean;
  readonly #context = new Float32Array(CONTEXT_COLUMNS);
  /** For each seat: how many trees know it, and the sum of their rates. */
  readonly #votes = new Float64Array(2 * SEATS);

  constructor(state: ForestState, world: World, exclusive: boolean) {
    this.#state = state;
    this.#world = world;
    this.#exclusive = exclusive;
  }

  setContext({ columns, values }: Vector): void {
    const votes = this.#votes.fill(0);
    for (let i = 0; i < columns.length; i++) this.#context[columns[i]] = values[i];
    for (const tree of this.#state.trees) {
      const leaf = leafOf(tree, this.#context);
      const { seats, rates } = tree;
      for (let output = 0; output < seats.length; output++) {
        const at = 2 * seats[output];
        if (at < 0) continue;
        votes[at]++;
        votes[at + 1] += rates[leaf + output];
      }
    }
    for (const column of columns) this.#context[column] = 0;
  }

  estimate({ arms, seats }: Lineup, { mean, deviation }: Estimates): void {
    const { support } = this.#state;
    const { rewards } = this.#world;
    for (let i = 0; i < arms.length; i++) {
      const trees = seats[i] < 0 ? 0 : this.#votes[2 * seats[i]];
      const rate = trees > 0 ? this.#votes[2 * seats[i] + 1] / trees : overallRate(support, arms[i], rewards);
      mean[i] = clamp(rate, 1e-12, 1 - 1e-12);
      deviation[i] = deviationOf(support, arms[i], mean[i], rewards);
    }
  }

  learn(examples: readonly Example[], { past, random, effort }: Lesson): void {
    const state = this.#state;
    addSupport(state.support, examples);
    const work = effort * examples.length * (LATE_WORK + (EARLY_WORK - LATE_WORK) / (1 + state.seen / 20_000));
    const cost = Math.min(past.length, MOST_EXAMPLES) + 100;
    state.seen += examples.length;
    state.allowance = Math.min(state.allowance + work, TREES * cost, MOST_WORK);
    const trees = Math.floor(state.allowance / cost);
    // Laying the sample out costs about as much as a tree, so trees are grown a few at a time.
    if (trees < 2) return;
    state.allowance -= trees * cost;
    const sample = new Sample(past, this.#world, this.#exclusive);
    if (sample.size === 0) return;
    const nursery = new Nursery(sample, random);
    for (let i = 0; i < trees; i++) {
      const { nodes, thresholds, rates } = nursery.grow();
      state.trees.push({ nodes, thresholds, rates, seats: [...sample.seats] });
    }
    state.trees = state.trees.slice(-TREES);
  }

  /** A column that has changed hands was rare, and its splits go as the trees are regrown. */
  forget({ seats }: Reassigned): void {
    for (const tree of this.#state.trees) {
      tree.seats.forEach((seat, output) => {
        if (seats.includes(seat)) tree.seats[output] = -1;
      });
    }
  }
}
