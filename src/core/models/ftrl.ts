import type { Entry } from "../catalogue.ts";
import type { Vector } from "../features/vector.ts";
import { clamp, grown, logit, sigmoid } from "../maths.ts";
import type { ArmTable } from "./arm-table.ts";
import type { Estimates, Example, Lineup, Model, ModelRecipe, Reassigned, World } from "./model.ts";
import { Regressors } from "./regressors.ts";
import { stepGain, typicalReward } from "./rewards.ts";
import { addSupport, deviationOf, newSupport, overallRate } from "./support.ts";
import { ArmUnits, lostUnits, noUnits } from "./units.ts";

export interface FtrlSettings {
  /** The paper's α and λ₁. */
  readonly rate: number;
  readonly l1: number;
}

interface Unit {
  weights: Float64Array;
  /** The paper's z and n for each weight. Deciding does not need them. */
  z: Float64Array;
  n: Float64Array;
}

interface State {
  readonly units: (Unit | null)[];
  readonly support: ArmTable;
}

const BETA = 1;
const L2 = 1;
const NONE = new Float64Array(0);

/** Logistic regression by FTRL-Proximal (McMahan et al. 2013), whose L1 penalty keeps idle weights at exactly 0. */
export function ftrlModel(settings: FtrlSettings): ModelRecipe<State> {
  return {
    key: `ftrl ${settings.rate} ${settings.l1}`,
    start: () => ({ units: noUnits(), support: newSupport() }),
    open: (state, world) => new Ftrl(state, world, settings),
    publish: ({ units, support }) => ({ support, units: units.map((unit) => unit && { ...unit, z: NONE, n: NONE }) }),
  };
}

/** One coordinate's step. The constant of each unit, at index 0, is not penalised. */
export function ftrlStep({ weights, z, n }: Unit, index: number, gradient: number, { rate, l1 }: FtrlSettings): void {
  const before = Math.sqrt(n[index]);
  n[index] += gradient * gradient;
  const after = Math.sqrt(n[index]);
  z[index] += gradient - ((after - before) / rate) * weights[index];
  const excess = Math.max(0, Math.abs(z[index]) - (index === 0 ? 0 : l1));
  weights[index] = (-Math.sign(z[index]) * excess) / ((BETA + after) / rate + L2);
}

class Ftrl implements Model {
  readonly #state: State;
  readonly #world: World;
  readonly #settings: FtrlSettings;
  readonly #x = new Regressors();
  readonly #parts = new ArmUnits();

  constructor(state: State, world: World, settings: FtrlSettings) {
    this.#state = state;
    this.#world = world;
    this.#settings = settings;
  }

  setContext(context: Vector): void {
    this.#x.set(context);
  }

  estimate({ arms, seats, features }: Lineup, { mean, deviation }: Estimates): void {
    for (let i = 0; i < arms.length; i++) {
      mean[i] = this.#predict(arms[i], seats[i], features[i]);
      deviation[i] = deviationOf(this.#state.support, arms[i], mean[i], this.#world.rewards);
    }
  }

  learn(examples: readonly Example[]): void {
    const { units, support } = this.#state;
    const [x, parts] = [this.#x, this.#parts];
    const gain = stepGain(this.#world.rewards);
    for (const { context, arm, armFeatures, weight, reward } of examples) {
      x.set(context);
      const error = gain * (weight * this.#predict(arm, this.#world.seatOf(arm), armFeatures) - reward);
      for (let i = 0; i < parts.size; i++) {
        const unit = units[parts.units[i]] ?? { weights: NONE, z: NONE, n: NONE };
        units[parts.units[i]] = unit;
        if (unit.weights.length < x.span)
          for (const array of ["weights", "z", "n"] as const) unit[array] = grown(unit[array], x.span);
        for (let j = 0; j < x.size; j++)
          ftrlStep(unit, x.indexes[j], error * parts.scales[i] * x.values[j], this.#settings);
      }
    }
    addSupport(support, examples);
  }

  forget(reassigned: Reassigned): void {
    const { units } = this.#state;
    for (const unit of lostUnits(reassigned)) units[unit] = null;
    for (const column of reassigned.contextColumns) {
      for (const unit of units)
        for (const array of unit ? [unit.weights, unit.z, unit.n] : []) array.fill(0, column + 1, column + 2);
    }
  }

  /** It starts from the typical reward, or for an arm with no weights of its own from that arm's mean. */
  #predict(arm: Entry, seat: number, features: Vector): number {
    const { units, support } = this.#state;
    const { rewards } = this.#world;
    const parts = this.#parts;
    parts.set(true, seat, features);
    let logOdds = logit(seat < 0 ? clamp(overallRate(support, arm, rewards), 1e-9, 1 - 1e-9) : typicalReward(rewards));
    for (let i = 0; i < parts.size; i++) {
      const unit = units[parts.units[i]];
      if (unit) logOdds += parts.scales[i] * this.#x.dot(unit.weights);
    }
    return sigmoid(logOdds);
  }
}
