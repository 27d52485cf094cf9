import type { Entry } from "../../catalogue.ts";
import type { Vector } from "../../features/vector.ts";
import { grown } from "../../maths.ts";
import type { ArmTable } from "../arm-table.ts";
import type { Estimates, Example, Lineup, Model, ModelRecipe, Reassigned, World } from "../model.ts";
import { Regressors } from "../regressors.ts";
import { addSupport, deviationOf, newSupport, overallRate } from "../support.ts";
import { ArmUnits, lostUnits, noUnits, SHARED_UNIT } from "../units.ts";
import { type Covariance, extend, gainAt, release, tighten, varianceAt } from "./covariance.ts";
import { priorCovariance } from "./ridge-prior.ts";

interface State {
  /** Of all contexts so far, whichever arm was shown. Deciding does not need it. */
  readonly covariance?: Covariance;
  /** `born` is how many observations came before a unit's first. */
  readonly units: ({ weights: Float64Array; born: number } | null)[];
  readonly support: ArmTable;
  seen: number;
}

const WIDTH = 160;
/** Pseudo-rewards are as noisy as the rewards over their probabilities, so they need a firm prior. */
const RIDGE = 30;
const LEAST_PROBABILITY = 1e-4;

/**
 * Least squares on doubly robust pseudo-rewards (Dudík, Langford and Li 2011). In every event each arm is taken to have
 * earned its prediction, and the shown arm also its error over its probability. So every arm is fitted to all visitors and
 * not only those it was shown to, one covariance serves all arms, and only the shown arm's weights move.
 */
export function doublyRobustModel(): ModelRecipe<State> {
  const prior = { base: 0, weight: 1 / RIDGE, constant: 1, directions: [] };
  return {
    key: "doubly robust",
    start: () => ({ covariance: priorCovariance(prior, WIDTH, 1), units: noUnits(), support: newSupport(), seen: 0 }),
    open: (state, world) => new DoublyRobust(state, world),
    publish: (state) => ({ ...state, covariance: undefined }),
  };
}

class DoublyRobust implements Model {
  readonly #state: State;
  readonly #world: World;
  readonly #x = new Regressors();
  readonly #parts = new ArmUnits();
  #gain = new Float64Array(0);

  constructor(state: State, world: World) {
    this.#state = state;
    this.#world = world;
  }

  setContext(context: Vector): void {
    this.#x.set(context);
  }

  estimate({ arms, seats, features }: Lineup, { mean, deviation }: Estimates): void {
    const { rewards } = this.#world;
    for (let i = 0; i < arms.length; i++) {
      mean[i] = this.#predict(arms[i], seats[i], features[i]);
      deviation[i] = deviationOf(
        this.#state.support,
        arms[i],
        Math.min(1, Math.abs(overallRate(this.#state.support, arms[i], rewards))),
        rewards,
      );
    }
  }

  learn(examples: readonly Example[]): void {
    for (const example of examples) this.#learnOne(example);
    addSupport(this.#state.support, examples);
  }

  forget(reassigned: Reassigned): void {
    const { units, covariance } = this.#state;
    for (const unit of lostUnits(reassigned)) units[unit] = null;
    for (const column of reassigned.contextColumns) {
      release(covariance as Covariance, column + 1);
      for (const unit of units) unit?.weights.fill(0, column + 1, column + 2);
    }
  }

  #predict(arm: Entry, seat: number, features: Vector): number {
    const { units, support } = this.#state;
    const parts = this.#parts;
    parts.set(true, seat, features);
    // An arm with no seat has no weights of its own, so its plain mean stands in for them.
    const { rewards } = this.#world;
    let mean = seat < 0 ? overallRate(support, arm, rewards) - rewards.mean : 0;
    for (let i = 0; i < parts.size; i++) {
      const unit = units[parts.units[i]];
      if (unit) mean += parts.scales[i] * this.#x.dot(unit.weights);
    }
    return mean;
  }

  #learnOne({ context, arm, armFeatures, probability, weight, reward }: Example): void {
    const state = this.#state;
    const covariance = state.covariance as Covariance;
    const [x, parts] = [this.#x, this.#parts];
    x.set(context);
    extend(covariance, x.span);
    this.#gain = grown(this.#gain, covariance.span);
    gainAt(covariance, x, this.#gain);
    const variance = varianceAt(covariance, x);
    const error = reward - weight * this.#predict(arm, this.#world.seatOf(arm), armFeatures);

    const importance = 1 / Math.max(probability, LEAST_PROBABILITY);
    const rates: number[] = [];
    let reach = 0;
    for (let i = 0; i < parts.size; i++) {
      const index = parts.units[i];
      state.units[index] ??= { weights: new Float64Array(0), born: state.seen };
      // A unit that came late has been fitted to only its share of the contexts.
      const youth = (state.seen + RIDGE) / (state.seen - state.units[index].born + RIDGE);
      // The shared unit is fitted to every arm's pseudo-reward, of which this is one.
      const share = index === SHARED_UNIT ? 1 / this.#world.catalogue.entries.length : youth / (parts.size - 1);
      rates.push(parts.scales[i] * importance * share);
      reach += rates[i] * parts.scales[i] * variance;
    }
    // However small the probability, the prediction moves no further than the reward.
    const step = error / (1 + Math.max(weight, 1) * reach);
    rates.forEach((rate, i) => {
      const unit = state.units[parts.units[i]] as { weights: Float64Array };
      unit.weights = grown(unit.weights, covariance.span);
      for (let j = 0; j < covariance.span; j++) unit.weights[j] += step * rate * this.#gain[j];
    });
    tighten(covariance, this.#gain, weight / (1 + weight * variance));
    state.seen += weight;
  }
}
