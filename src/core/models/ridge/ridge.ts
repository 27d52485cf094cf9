import type { Entry } from "../../catalogue.ts";
import type { Vector } from "../../features/vector.ts";
import { clamp, grown } from "../../maths.ts";
import { type ArmTable, newArmTable, readAt, writeAt } from "../arm-table.ts";
import type { Estimates, Example, Lesson, Lineup, Model, ModelRecipe, Reassigned, World } from "../model.ts";
import { Regressors } from "../regressors.ts";
import { rewardVariance } from "../rewards.ts";
import { ArmUnits, FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT, lostUnits, noUnits, UNITS } from "../units.ts";
import { type Covariance, extend, gainAt, release, tighten, varianceAt } from "./covariance.ts";
import { covarianceWidth, priorCovariance, type RidgePrior, ridgePrior } from "./ridge-prior.ts";
import { topDirections } from "./subspace.ts";

export interface RidgeSettings {
  /** λ. By default it follows the rewards. */
  readonly ridge?: number;
  /** If set, arms have an offset with this penalty κ and no weights of their own, and all share weights on the context. */
  readonly offsetRidge?: number;
  /** If set, the arms' weights are expected to lie near a subspace of this many dimensions. */
  readonly rank?: number;
}

interface Unit {
  weights: Float64Array;
  readonly covariance: Covariance;
}

export interface RidgeState {
  prior: RidgePrior | null;
  units: (Unit | null)[];
  /** For arms with no seat: a weight, and the precision that data has given it. */
  offsets: ArmTable;
  seen: number;
  refitAt: number;
}

const [OFFSET, PRECISION] = [0, 1];
const FEATURE_SHARE = 0.5;
/** The prior is settled over this many examples, and a subspace over more. */
const [SETTLING, SETTLING_SUBSPACE, SUBSPACE_EVERY] = [1_000, 12_000, 10_000];

/**
 * Ridge regression by recursive least squares. With plain arms it is exactly disjoint LinUCB's (Li et al. 2010), centred
 * on the typical reward. Arms' features add weights that are shared between arms, as in the hybrid form, except that the
 * covariance between two sets of weights is left out, so that time stays linear in arms and features.
 */
export function ridgeModel(settings: RidgeSettings): ModelRecipe<RidgeState, Ridge> {
  return {
    key: `ridge ${settings.ridge} ${settings.offsetRidge} ${settings.rank}`,
    takesTotals: true,
    start: () => ({ prior: null, units: noUnits(), offsets: newArmTable(2), seen: 0, refitAt: 0 }),
    open: (state, world) => new Ridge(state, world, settings),
  };
}

export class Ridge implements Model {
  readonly #state: RidgeState;
  readonly #world: World;
  readonly #settings: RidgeSettings;
  readonly #x = new Regressors();
  readonly #parts = new ArmUnits();
  /** Each unit's answer for the present context. A variance of −1 says that it has not been asked. */
  readonly #means = new Float64Array(UNITS);
  readonly #variances = new Float64Array(UNITS);
  #gain = new Float64Array(0);
  /** The latest arm's prediction, its variance, and its offset's part in that. */
  readonly #belief = new Float64Array(3);

  constructor(state: RidgeState, world: World, settings: RidgeSettings) {
    this.#state = state;
    this.#world = world;
    this.#settings = settings;
  }

  setContext(context: Vector): void {
    this.#x.set(context);
    this.#variances.fill(-1);
  }

  estimate({ arms, seats, features }: Lineup, { mean, deviation }: Pick<Estimates, "mean" | "deviation">): void {
    const noise = rewardVariance(this.#world.rewards);
    const prior = this.#state.prior ?? ridgePrior(this.#world, this.#settings.ridge);
    for (let i = 0; i < arms.length; i++) {
      this.#predict(prior, arms[i], seats[i], features[i]);
      const common = this.#isPooled() ? this.#variances[this.#parts.units[0]] : 0;
      mean[i] = this.#belief[0];
      deviation[i] = Math.sqrt(noise * (this.#belief[1] - common));
    }
  }

  learn(examples: readonly Example[], { past, random }: Lesson): void {
    const state = this.#state;
    const { ridge, rank } = this.#settings;
    state.prior ??= ridgePrior(this.#world, ridge);
    for (const example of examples) this.#learnOne(state.prior, example);
    state.seen += examples.length;
    if (state.seen < state.refitAt) return;
    state.refitAt = state.seen + Math.min(2 * state.seen, SUBSPACE_EVERY);

    const own = state.units.slice(FIRST_SEAT_UNIT, FIRST_FEATURE_UNIT).flatMap((unit) => (unit ? [unit.weights] : []));
    const span = Math.min(covarianceWidth(this.#world), this.#world.contextDictionary.columns.length + 1);
    if (rank && own.length > rank) state.prior.directions = topDirections(own, span, rank, random);
    // While the past still holds everything, a better prior can be applied to all of it. Later, only to new arms.
    if (state.seen > (rank ? SETTLING_SUBSPACE : SETTLING) || past.length !== state.seen) return;
    state.prior = { ...ridgePrior(this.#world, ridge), directions: state.prior.directions };
    state.units = noUnits();
    state.offsets = newArmTable(2);
    for (let i = 0; i < past.length; i++) this.#learnOne(state.prior, past.peek(i));
  }

  forget(reassigned: Reassigned): void {
    const { units } = this.#state;
    for (const unit of lostUnits(reassigned)) units[unit] = null;
    for (const column of reassigned.contextColumns) {
      for (const unit of units) {
        unit?.weights.fill(0, column + 1, column + 2);
        if (unit) release(unit.covariance, column + 1);
      }
    }
  }

  #isPooled(): boolean {
    return this.#settings.offsetRidge !== undefined;
  }

  #predict(prior: RidgePrior, arm: Entry, seat: number, features: Vector): void {
    const { units, offsets } = this.#state;
    const [x, parts, means, variances] = [this.#x, this.#parts, this.#means, this.#variances];
    const unknown = prior.constant + prior.weight * x.energy;
    const seated = seat >= 0 && !this.#isPooled();
    parts.set(this.#isPooled(), seated ? seat : -1, features);
    const at = readAt(offsets, arm);
    let mean = prior.base + (seated ? 0 : offsets.values[at + OFFSET]);
    let variance = seated ? 0 : 1 / ((this.#settings.offsetRidge ?? 1 / unknown) + offsets.values[at + PRECISION]);
    this.#belief[2] = variance;
    for (let i = 0; i < parts.size; i++) {
      const index = parts.units[i];
      if (variances[index] < 0) {
        const unit = units[index];
        means[index] = unit ? x.dot(unit.weights) : 0;
        variances[index] = unit ? varianceAt(unit.covariance, x) : shareOf(index) * unknown;
      }
      mean += parts.scales[i] * means[index];
      variance += parts.scales[i] ** 2 * variances[index];
    }
    this.#belief[0] = mean;
    this.#belief[1] = variance;
  }

  #learnOne(prior: RidgePrior, { context, arm, armFeatures, weight, reward }: Example): void {
    const { units, offsets } = this.#state;
    const [x, parts] = [this.#x, this.#parts];
    const seat = this.#world.seatOf(arm);
    parts.set(this.#isPooled(), this.#isPooled() ? -1 : seat, armFeatures);
    this.setContext(context);
    for (const index of parts.units.subarray(0, parts.size)) {
      units[index] ??= {
        weights: new Float64Array(0),
        covariance: priorCovariance(prior, covarianceWidth(this.#world), shareOf(index)),
      };
      extend(units[index].covariance, x.span);
    }
    this.#predict(prior, arm, seat, armFeatures);
    const [mean, variance, offsetVariance] = this.#belief;
    const step = (reward - weight * mean) / (1 + weight * variance);
    for (let i = 0; i < parts.size; i++) {
      const unit = units[parts.units[i]] as Unit;
      const { span } = unit.covariance;
      unit.weights = grown(unit.weights, span);
      this.#gain = grown(this.#gain, span);
      gainAt(unit.covariance, x, this.#gain);
      for (let j = 0; j < span; j++) unit.weights[j] += step * parts.scales[i] * this.#gain[j];
      tighten(unit.covariance, this.#gain, (weight * parts.scales[i] ** 2) / (1 + weight * variance));
    }
    if (offsetVariance === 0) return;
    const at = writeAt(offsets, arm);
    offsets.values[at + OFFSET] = clamp(offsets.values[at + OFFSET] + step * offsetVariance, -2, 2);
    offsets.values[at + PRECISION] += weight / (1 + weight * (variance - offsetVariance));
  }
}

function shareOf(unit: number): number {
  return unit >= FIRST_FEATURE_UNIT ? FEATURE_SHARE : 1;
}
