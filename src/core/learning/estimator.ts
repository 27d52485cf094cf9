import type { Entry } from "../catalogue.ts";
import { clamp, grown } from "../maths.ts";
import type { Estimates, Lineup, Model, RewardSummary } from "../models/model.ts";
import type { SharedWorld } from "./world.ts";

/** No prior counts for more than this many observations, so that live data can overrule a wrong one. */
export const MOST_PRIOR_WEIGHT = 1000;

/** A choice is expected to be made this many more times, and longer the longer it has been going on. */
const LEAST_HORIZON = 20_000;
const LEAST_ITEM_HORIZON = 300;

/** Asks models about one list of arms at a time, and blends in the arms' own priors. Reuses its buffers. */
export class Estimator implements Estimates {
  size = 0;
  arms: readonly Entry[] = [];
  mean = new Float64Array(16);
  deviation = new Float64Array(16);
  count = new Float64Array(16);
  horizon = 0;
  meansOnly = false;
  readonly rewards: RewardSummary;
  #observations = 0;
  readonly #world: SharedWorld;
  #lineup: Lineup;
  #withPriors: number[] = [];

  /** Valid until `world` next changes. */
  constructor(world: SharedWorld) {
    this.#world = world;
    this.rewards = world.rewards;
    this.#lineup = world.lineup(this.arms);
  }

  /** Returns whether the list differs from the last one. */
  setArms(arms: readonly Entry[]): boolean {
    if (arms === this.arms && arms.length === this.size) return false;
    this.arms = arms;
    this.size = arms.length;
    this.#lineup = this.#world.lineup(arms);
    this.mean = grown(this.mean, arms.length);
    this.deviation = grown(this.deviation, arms.length);
    this.count = grown(this.count, arms.length);
    this.#withPriors = [];
    this.#observations = 0;
    for (let i = 0; i < arms.length; i++) {
      const weight = priorWeight(arms[i]);
      this.count[i] = this.#world.countOf(arms[i]) + weight;
      this.#observations += this.count[i];
      if (weight > 0) this.#withPriors.push(i);
    }
    return true;
  }

  /** `doubt` is a variance to add to the logarithm of every estimate. */
  ask(model: Model, doubt = 0, meansOnly = false): Estimates {
    this.meansOnly = meansOnly;
    const least = this.arms[0]?.arm.item === undefined ? LEAST_HORIZON : this.#leastItemHorizon();
    this.horizon = least + this.#observations;
    model.estimate(this.#lineup, this);
    for (const i of this.#withPriors) {
      const { low, span } = this.#world.scale;
      const weight = priorWeight(this.arms[i]);
      const rate = clamp(((this.arms[i].arm.prior?.rate ?? 0) - low) / span, 0, 1);
      const share = weight / this.count[i];
      const smoothed = (rate * weight + 0.5) / (weight + 1);
      const variance = (this.rewards.dispersion * smoothed * (1 - smoothed)) / (weight + 1);
      this.mean[i] += share * (rate - this.mean[i]);
      this.deviation[i] = Math.sqrt(((1 - share) * this.deviation[i]) ** 2 + share * share * variance);
    }
    for (let i = 0; doubt > 0 && i < this.size; i++) {
      this.deviation[i] = Math.sqrt(this.deviation[i] ** 2 + doubt * this.mean[i] ** 2 * (1 - this.mean[i]));
    }
    return this;
  }

  /** Items divide the traffic between them. */
  #leastItemHorizon(): number {
    return Math.max(LEAST_ITEM_HORIZON, LEAST_HORIZON / (this.#world.catalogue.items.size || 1));
  }
}

function priorWeight({ arm }: Entry): number {
  return Math.min(arm.prior?.weight ?? 0, MOST_PRIOR_WEIGHT);
}
