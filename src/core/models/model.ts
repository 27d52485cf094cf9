import type { Catalogue, Entry } from "../catalogue.ts";
import type { Dictionary } from "../features/dictionary.ts";
import type { Vector } from "../features/vector.ts";
import type { Random } from "../random.ts";

/**
 * An observation as models see it. Rewards are rescaled to lie from 0 to 1, and the effect of the slot is folded
 * into `weight`: add `weight` to counts and `reward` to sums, or follow the gradient `reward − weight × prediction`.
 * `weight` is 0 for a correction, so never divide by it.
 */
export interface Example {
  readonly context: Vector;
  readonly arm: Entry;
  readonly armFeatures: Vector;
  readonly eligible: () => readonly Entry[];
  readonly probability: number;
  readonly weight: number;
  readonly reward: number;
}

/** What all rewards so far have in common, on the scale from 0 to 1. */
export interface RewardSummary {
  readonly count: number;
  readonly mean: number;
  /** The variance of one arm's rewards, as a share of that of clicks with the same mean. 1 for clicks. */
  readonly dispersion: number;
}

/** What the models of one scenario share. Its fields change between batches. */
export interface World {
  readonly catalogue: Catalogue;
  readonly contextDictionary: Dictionary;
  readonly armDictionary: Dictionary;
  readonly rewards: RewardSummary;
  /** An arm's place, below SEATS, among those that may have rich state; -1 if it has none. */
  seatOf(entry: Entry): number;
  seatsTaken(): number[];
  featuresOf(entry: Entry): Vector;
}

/** Earlier examples, oldest first. */
export interface Past {
  readonly length: number;
  /** In an object that the next call reuses. */
  peek(index: number): Example;
}

/** What a model may also use while it learns. */
export interface Lesson {
  readonly random: Random;
  /** The latest examples, ending with this batch. Bounded. */
  readonly past: Past;
  /** The share of its usual work that a costly model may do: less than 1 while it is on trial. */
  readonly effort: number;
  /** `rewards.dispersion` for one arm. */
  dispersionOf(entry: Entry): number;
}

/** The arms of one choice, with what is known of each. */
export interface Lineup {
  readonly arms: readonly Entry[];
  readonly seats: readonly number[];
  readonly features: readonly Vector[];
}

/** A model's answer, in the first `size` places. The arms' own priors are blended in afterwards. */
export interface Estimates {
  readonly size: number;
  readonly arms: readonly Entry[];
  readonly mean: Float64Array;
  /** The standard deviation of `mean`, leaving out what is common to all arms. */
  readonly deviation: Float64Array;
  /** Whether `deviation` will go unread, so that a model may leave it wrong. */
  readonly meansOnly: boolean;
  /** How many observations each arm has, its prior's weight included. Filled in before the model is asked. */
  readonly count: Float64Array;
  /** How many more decisions will gain from what this one teaches. A model that forgets lowers it. */
  horizon: number;
  readonly rewards: RewardSummary;
}

/** What now stands for something else, so that weights learned for it must be cleared. */
export interface Reassigned {
  readonly seats: readonly number[];
  readonly contextColumns: readonly number[];
  readonly armColumns: readonly number[];
}

/** Estimates rewards. Only `learn` and `forget` may change its state. */
export interface Model {
  learn(examples: readonly Example[], lesson: Lesson): void;
  forget?(reassigned: Reassigned): void;
  /** Starts a request, whose `context` may be overwritten by the next. A model that ignores context leaves this out, and its answers are cached. */
  setContext?(context: Vector): void;
  estimate(lineup: Lineup, into: Estimates): void;
}

/** A model with its settings. Policies whose recipes have the same `key` share one state. */
export interface ModelRecipe<State = unknown, Opened extends Model = Model> {
  /** Names the model and every setting that changes what it learns. */
  readonly key: string;
  /** Whether it is slow enough that the auto-pilot should rest it while it is behind. */
  readonly costly?: boolean;
  /** Whether an example may sum up thousands of old observations of an arm, when it takes over from another model. */
  readonly takesTotals?: boolean;
  /** Plain data and typed arrays, which `open` changes in place. */
  start(): State;
  open(state: State, world: World): Opened;
  /** `state` without what only learning needs. */
  publish?(state: State): State;
}
