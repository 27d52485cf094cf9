import { type Catalogue, type Entry, NO_ROW } from "../catalogue.ts";
import { EMPTY_VECTOR, type Vector } from "../features/vector.ts";
import { sum } from "../maths.ts";
import type { Example, Reassigned } from "../models/model.ts";
import type { Observation } from "../observation.ts";
import { Random } from "../random.ts";
import type { RewardRange } from "../reward.ts";
import { type PackedPast, PastExamples } from "./past.ts";
import { Placed } from "./placed.ts";
import { Positions, type PositionsState } from "./positions.ts";
import { newTallies, type RewardScale, Tallies, type TalliesState } from "./tallies.ts";
import { newWorld, SharedWorld, type WorldState } from "./world.ts";

/** An open range is stretched this far beyond a reward that falls outside it, so that it seldom moves. */
const HEADROOM = 4;
/** The most arms that one change of the catalogue shows to the dictionary. */
const ARMS_MET = 2000;
/** The mean relative error in slots' effects that the models may have learned with. */
const TOLERATED_ERROR = 0.06;

export interface ExperienceState {
  readonly world: WorldState;
  readonly tallies: TalliesState;
  readonly random: Int32Array;
  readonly positions?: PositionsState;
  readonly past?: PackedPast;
}

export function scaleOf({ min, max }: RewardRange): RewardScale {
  return { low: min, span: max - min };
}

export function newExperience(range: RewardRange, seed: number): ExperienceState {
  return { world: newWorld(scaleOf(range)), tallies: newTallies(scaleOf(range)), random: new Random(seed).state };
}

/** What a scenario has seen, whatever its policy. Turns observations into examples. */
export class Experience {
  readonly world: SharedWorld;
  readonly random: Random;
  readonly past: PastExamples;
  readonly #tallies: Tallies;
  readonly #positions: Positions;
  /** How many of the latest examples are prepared, but not yet given to the models. */
  #held = 0;

  constructor(state: ExperienceState, catalogue: Catalogue) {
    this.world = new SharedWorld(state.world, state.tallies.counts, catalogue);
    this.random = new Random(state.random);
    this.#tallies = new Tallies(state.tallies);
    this.#positions = new Positions(state.positions);
    this.past = new PastExamples(catalogue, state.past);
  }

  /** How many of the past's examples the models have been given. */
  get released(): number {
    return this.past.length - this.#held;
  }

  release(count: number): void {
    this.#held -= count;
  }

  dispersionOf(entry: Entry): number {
    return this.#tallies.dispersionOf(entry, this.world.rewards);
  }

  /** `fresh` arms are new, or have new features. */
  setCatalogue(catalogue: Catalogue, fresh: readonly Entry[]): Reassigned {
    this.world.catalogue = catalogue;
    this.world.seats.keepOnly(catalogue);
    this.past.setCatalogue(catalogue);
    const stride = Math.ceil(fresh.length / ARMS_MET);
    const met = this.random.shuffled(fresh.filter((_, i) => i % stride === 0));
    const reassigned = { seats: [], contextColumns: [], armColumns: this.world.meetArms(met) };
    this.past.forget(reassigned);
    return reassigned;
  }

  /** A scale that holds every total in `batch`, if the present one does not. */
  widerScale(batch: readonly Observation[]): RewardScale | undefined {
    const { low, span } = this.world.scale;
    let [least, most] = [low, low + span];
    for (const { reward, taught } of batch) {
      least = Math.min(least, reward + taught);
      most = Math.max(most, reward + taught);
    }
    if (least === low && most === low + span) return undefined;
    const bottom = low - HEADROOM * (low - least);
    return { low: bottom, span: (most > low + span ? low + HEADROOM * (most - low) : most) - bottom };
  }

  rescale(scale: RewardScale): void {
    const { low, span } = this.world.scale;
    this.past.slice().forEach((example, index) => {
      const reward = (example.reward * span + example.weight * (low - scale.low)) / scale.span;
      this.past.set(index, { ...example, reward });
    });
    this.#positions.rescale(span / scale.span, (low - scale.low) / scale.span);
    this.#tallies.rescale(scale);
    this.world.scale = scale;
    this.world.rewards = this.#tallies.summary();
  }

  /**
   * Restates the past with the slots' present effects if much of it was weighted with wrong ones, and returns whether
   * it did. It leaves a long past alone: starting again would lose more than it mends.
   */
  reweigh(): boolean {
    const { state } = this.#positions;
    if (state.fittedAt <= state.checkedAt * 1.25) return false;
    state.checkedAt = state.fittedAt;
    const examples = this.past.slice();
    const effectOf = (slot: number): number => this.#positions.effect(slot);
    const later = examples.filter(({ slot }) => slot > 0);
    const error = sum(later.map(({ slot, effect }) => Math.abs(Math.log(effect / effectOf(slot))))) / later.length;
    if (!(error > TOLERATED_ERROR) || this.world.rewards.count > 3 * examples.length) return false;
    examples.forEach((example, index) => {
      const effect = effectOf(example.slot);
      const weight = (example.weight * effect) / example.effect;
      if (example.arm.row !== NO_ROW) this.#tallies.add(example.arm, weight - example.weight, 0, 0);
      this.past.set(index, { ...example, effect, weight });
    });
    this.world.rewards = this.#tallies.summary();
    return true;
  }

  /** Encodes a batch. Observations of arms that have since been removed are dropped. */
  prepare(observations: readonly Observation[]): { examples: Example[]; reassigned: Reassigned } {
    const { world } = this;
    const batch: Observation[] = [];
    const seats: number[] = [];
    const unmet: Entry[] = [];
    for (let i = 0; i < observations.length; i++)
      if (this.#admit(observations[i], seats, unmet)) batch.push(observations[i]);
    const contexts = world.contextDictionary.learn(batch.map(({ context }) => context));
    const armColumns = world.meetArms(unmet);
    this.#positions.refit(world.rewards.dispersion);
    world.slotDoubts = this.#positions.doubts();
    const examples: Placed[] = [];
    for (let i = 0; i < batch.length; i++) examples.push(this.#exampleOf(batch[i], contexts.vectors[i]));
    world.rewards = this.#tallies.summary();
    const reassigned = { seats, contextColumns: contexts.reassigned, armColumns };
    this.past.forget(reassigned);
    this.past.add(examples);
    this.#held = examples.length;
    return { examples, reassigned };
  }

  /** One example for each arm that sums up what the past no longer holds. */
  olderTotals(): Example[] {
    const { counts, sums } = this.past.totals();
    return this.world.catalogue.entries.flatMap((arm) => {
      const all = this.#tallies.of(arm);
      const weight = all.count - counts[arm.row];
      if (weight < 0.5) return [];
      const reward = Math.max(0, all.sum - sums[arm.row]);
      const armFeatures = this.world.featuresOf(arm);
      return new Placed(EMPTY_VECTOR, arm, armFeatures, () => [arm], 1, 0, 1, weight, reward);
    });
  }

  save(): ExperienceState {
    return {
      world: this.world.state("save"),
      tallies: this.#tallies.state,
      random: this.random.state,
      positions: this.#positions.state,
      past: this.past.pack(),
    };
  }

  /** Whether its arm still exists. If so, notes any seat that the arm takes over, and whether it is `unmet`. */
  #admit({ chosen, slot, weight, reward }: Observation, seats: number[], unmet: Entry[]): boolean {
    if (!this.past.current(chosen.row, chosen.since)) return false;
    const { low, span } = this.world.scale;
    if (this.#isUnmet(chosen)) unmet.push(chosen);
    this.#positions.add(chosen, slot, weight, (reward - weight * low) / span);
    const seat = this.world.seats.use(chosen);
    if (seat >= 0) seats.push(seat);
    return true;
  }

  /** Also adds it to the tallies. */
  #exampleOf({ chosen, eligible, slot, probability, weight, reward, taught }: Observation, context: Vector): Placed {
    const { low, span } = this.world.scale;
    const scaled = (reward - weight * low) / span;
    const effect = this.#positions.effect(slot);
    const exposure = weight * effect;
    // This instalment's part in the square of the choice's whole reward, and so in y(1 − y).
    const square = (reward * (reward + 2 * taught) - 2 * low * reward + weight * low * low) / (span * span);
    this.#tallies.add(chosen, exposure, scaled, scaled - square);
    const armFeatures = this.world.featuresOf(chosen);
    return new Placed(context, chosen, armFeatures, eligible, probability, slot, effect, exposure, scaled);
  }

  /** Whether an arm came with a request and has features that the catalogue never showed to the dictionary. */
  #isUnmet(entry: Entry): boolean {
    if (entry.arm.features === undefined) return false;
    if (entry.row === NO_ROW) return true;
    const listed = this.past.current(entry.row, entry.since)?.arm.features;
    return listed !== entry.arm.features && JSON.stringify(listed) !== JSON.stringify(entry.arm.features);
  }
}
