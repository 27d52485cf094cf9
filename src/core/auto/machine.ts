import type { SharedWorld } from "../learning/world.ts";
import type { Example, Model } from "../models/model.ts";
import type { Leaf } from "./tree.ts";

/** A model's standing. */
export interface ModelRecord {
  /** Its log-likelihood beside the best model's. */
  score: number;
  /** How much less its choices would earn than the leader's, in the leader's opinion. */
  risk: number;
  /** The observation at which it will rest unless it earns traffic, or, if `resting`, be tried again. */
  due: number;
  resting: boolean;
  /** Whether it has earned traffic since it last woke. */
  proven: boolean;
}

/** A path's standing: decaying sums of its estimated gains, and of their variance. */
export interface PathRecord {
  gain: number;
  variance: number;
}

/** A running model and the paths that use it. */
export interface Team {
  readonly model: Model;
  readonly record: ModelRecord;
  readonly leaves: readonly Leaf[];
  readonly paths: readonly PathRecord[];
}

export interface MachineState {
  /** The variance of one reward around the best prediction. */
  noise: number;
  /** The arms that replays may still score. */
  allowance: number;
}

/** Turns rewards into a score for every path. Traffic follows the exponentials of the scores. */
export interface Machine {
  teach(examples: readonly Example[], teams: readonly Team[], world: SharedWorld, state: MachineState): void;
  score(model: ModelRecord, path: PathRecord): number;
}

/** No path falls further behind than this without cause, so any can come back when the world changes. */
export const MOST_BEHIND = 10;
/** The replayed decisions over which a path's old gains fade. */
export const REPLAY_MEMORY = 20_000;
