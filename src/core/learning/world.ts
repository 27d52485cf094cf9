import type { Catalogue, Entry } from "../catalogue.ts";
import { Dictionary, type DictionaryState, newDictionary } from "../features/dictionary.ts";
import { EMPTY_VECTOR, type Vector } from "../features/vector.ts";
import type { Features } from "../json.ts";
import { type ArmTable, readAt } from "../models/arm-table.ts";
import type { Lineup, RewardSummary, World } from "../models/model.ts";
import { ARM_COLUMNS, CONTEXT_COLUMNS } from "../models/sizes.ts";
import { BANDS } from "./positions.ts";
import { Seats, type SeatsState } from "./seats.ts";
import type { RewardScale } from "./tallies.ts";

export interface WorldState {
  readonly contexts: DictionaryState;
  readonly arms: DictionaryState;
  readonly seats?: SeatsState;
  readonly rewards: RewardSummary;
  readonly scale: RewardScale;
  /** For each band of slots, the variance that doubt about its effect adds to a log rate. */
  readonly slotDoubts: Float64Array;
}

export function newWorld(scale: RewardScale): WorldState {
  return {
    contexts: newDictionary(CONTEXT_COLUMNS, 2),
    arms: newDictionary(ARM_COLUMNS, 1),
    rewards: { count: 0, mean: 0.5, dispersion: 1 },
    scale,
    slotDoubts: new Float64Array(BANDS),
  };
}

/** All that deciding needs besides the models themselves. */
export class SharedWorld implements World {
  catalogue: Catalogue;
  rewards: RewardSummary;
  scale: RewardScale;
  slotDoubts: Float64Array;
  readonly contextDictionary: Dictionary;
  readonly armDictionary: Dictionary;
  readonly seats: Seats;
  readonly counts: ArmTable;
  #armVectors = new WeakMap<Features, Vector>();

  constructor(state: WorldState, counts: ArmTable, catalogue: Catalogue) {
    this.catalogue = catalogue;
    this.rewards = state.rewards;
    this.scale = state.scale;
    this.slotDoubts = state.slotDoubts;
    this.contextDictionary = new Dictionary(state.contexts);
    this.armDictionary = new Dictionary(state.arms);
    this.seats = new Seats(state.seats);
    this.counts = counts;
  }

  seatOf(entry: Entry): number {
    return this.seats.of(entry);
  }

  seatsTaken(): number[] {
    return this.seats.state.holders.flatMap(({ row }, seat) => (row < 0 ? [] : seat));
  }

  countOf(entry: Entry): number {
    return this.counts.values[readAt(this.counts, entry)];
  }

  featuresOf({ arm: { features } }: Entry): Vector {
    if (features === undefined) return EMPTY_VECTOR;
    let vector = this.#armVectors.get(features);
    if (!vector) {
      vector = this.armDictionary.encode(features);
      this.#armVectors.set(features, vector);
    }
    return vector;
  }

  lineup(arms: readonly Entry[]): Lineup {
    const seats: number[] = [];
    const features: Vector[] = [];
    for (let i = 0; i < arms.length; i++) {
      seats.push(this.seatOf(arms[i]));
      features.push(this.featuresOf(arms[i]));
    }
    return { arms, seats, features };
  }

  /** Shows arms to their dictionary, and returns the columns that were reassigned. */
  meetArms(entries: readonly Entry[]): number[] {
    const described = entries.flatMap(({ arm }) => (arm.features ? [arm.features] : []));
    if (described.length === 0) return [];
    const { changed, reassigned } = this.armDictionary.learn(described);
    if (changed) this.#armVectors = new WeakMap();
    return reassigned;
  }

  state(purpose: "save" | "publish"): WorldState {
    return {
      contexts: this.contextDictionary[purpose](),
      arms: this.armDictionary[purpose](),
      seats: this.seats.state,
      rewards: this.rewards,
      scale: this.scale,
      slotDoubts: this.slotDoubts,
    };
  }
}
