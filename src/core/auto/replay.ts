import type { Entry } from "../catalogue.ts";
import { informationBonus } from "../explorers/thompson.ts";
import { Estimator } from "../learning/estimator.ts";
import type { SharedWorld } from "../learning/world.ts";
import { grown } from "../maths.ts";
import type { Estimates, Example, Model } from "../models/model.ts";
import type { MachineState, Team } from "./machine.ts";
import type { Leaf } from "./tree.ts";

/** What the paths of one model would have done with a decision. */
export interface Replayed {
  /** Each path's chance for each arm. */
  readonly chances: number[][];
  readonly mean: number[];
  /** The arm that is best once what it would teach is counted, and how far each path falls short of that on average. */
  readonly best: number;
  readonly shortfalls: number[];
}

/** An arm's mean plus its information bonus. Paths are judged by this, or the greediest would live off the others. */
function worth({ mean, deviation, horizon, rewards }: Estimates, i: number): number {
  const noise = rewards.dispersion * mean[i] * (1 - mean[i]);
  const ahead = noise > 0 ? (horizon * deviation[i] ** 2) / noise : 0;
  return Math.min(1, mean[i] + informationBonus(ahead) * deviation[i]);
}

/** A small typed array is allocated outside the heap, at many times the cost of a list. */
function listOf(numbers: Float64Array, size: number): number[] {
  const list: number[] = [];
  for (let i = 0; i < size; i++) list.push(numbers[i]);
  return list;
}

/** Decides past requests again, by paths that did not get them. Valid for one batch. */
class Replay {
  readonly #estimator: Estimator;
  /** Answers that hold for as long as the arms stay the same. */
  readonly #kept = new Map<Model, Replayed>();
  #worths = new Float64Array(0);
  #chances = new Float64Array(0);
  /** How many arms have been scored. */
  work = 0;

  constructor(world: SharedWorld) {
    this.#estimator = new Estimator(world);
  }

  setArms(arms: readonly Entry[]): void {
    if (this.#estimator.setArms(arms)) this.#kept.clear();
  }

  run(model: Model, leaves: readonly Leaf[], { context }: Example): Replayed {
    const kept = this.#kept.get(model);
    if (kept) return kept;
    model.setContext?.(context);
    const estimates = this.#estimator.ask(model);
    const { size } = estimates;
    this.work += (size + 10) * (leaves.length + 1);
    this.#worths = grown(this.#worths, size);
    const worths = this.#worths;
    let best = 0;
    for (let i = 0; i < size; i++) {
      worths[i] = worth(estimates, i);
      if (worths[i] > worths[best]) best = i;
    }
    this.#chances = grown(this.#chances, size);
    const chances = this.#chances;
    const replayed: Replayed = { chances: [], mean: listOf(estimates.mean, size), best, shortfalls: [] };
    for (let path = 0; path < leaves.length; path++) {
      leaves[path].policy.explore(estimates, leaves[path].values, chances, model);
      let shortfall = 0;
      for (let i = 0; i < size; i++) shortfall += chances[i] * (worths[best] - worths[i]);
      replayed.chances.push(listOf(chances, size));
      replayed.shortfalls.push(shortfall);
    }
    if (!model.setContext) this.#kept.set(model, replayed);
    return replayed;
  }
}

/** Replays as many of the examples as `workPerExample` pays for. Which ones does not depend on their rewards. */
export function replayEach(
  examples: readonly Example[],
  teams: readonly Team[],
  world: SharedWorld,
  state: MachineState,
  workPerExample: number,
  visit: (example: Example, chosen: number, replayed: Replayed[]) => void,
): void {
  const replay = new Replay(world);
  state.allowance = Math.min(state.allowance, 0) + workPerExample * examples.length;
  // A stride through the batch, since its order may follow the rewards.
  const stride = [97, 101].find((prime) => examples.length % prime !== 0) ?? 1;
  for (let i = 0; i < examples.length && state.allowance > replay.work; i++) {
    const example = examples[(i * stride + (examples.length >> 1)) % examples.length];
    const arms = example.eligible();
    const chosen = arms.findIndex(({ arm }) => arm.id === example.arm.arm.id);
    replay.work += teams.length + arms.length / 8;
    if (chosen < 0 || arms.length < 2) continue;
    replay.setArms(arms);
    visit(
      example,
      chosen,
      teams.map(({ model, leaves }) => replay.run(model, leaves, example)),
    );
  }
  state.allowance -= replay.work;
}
