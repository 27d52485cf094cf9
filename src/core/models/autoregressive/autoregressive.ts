import type { Entry } from "../../catalogue.ts";
import type { Features } from "../../json.ts";
import { clamp } from "../../maths.ts";
import { type ArmTable, newArmTable, readAt, writeAt } from "../arm-table.ts";
import type { Estimates, Example, Lineup, Model, ModelRecipe, World } from "../model.ts";
import { rewardVariance, typicalReward } from "../rewards.ts";
import { addPair, type Dynamics, fitDynamics, PAIR_SUMS } from "./lag-fit.ts";

/** An arm's level and its distance from that, their covariances, its latest round, and what is not yet in a round. */
const [LEVEL, SWING, LEVEL_VAR, BOTH_VAR, SWING_VAR] = [0, 1, 2, 3, 4];
const [ROUND, LAST, LAST_NOISE, WEIGHT, SUM, OWED, RECENT, COUNT, PAIRS_AT] = [5, 6, 7, 8, 9, 10, 11, 12, 13];
/** Late rewards belong to earlier rounds. They are spread over about this many, so that a burst is not read as a jump. */
const REPAYING_ROUNDS = 4;

interface State {
  readonly arms: ArmTable;
  readonly pairs: Float64Array;
  round: number;
  restarted: number;
  /** Squared differences between rewards of one arm in one round, and how many there were. */
  scatter: number;
  scatterCount: number;
}

export interface Autoregression extends Model {
  /** Whether the arm has not been seen since the latest restart. */
  isDue(arm: Entry): boolean;
}

/**
 * Each batch is a round. An arm's mean is a level of its own plus a swing, which each round shrinks by α and jolts by σ.
 * A Kalman filter follows both, so a few noisy clicks move the forecast only a little, while an exact reward sets it as
 * the paper does. An arm may state its own values in its features, as `ar2: { alpha, sigma }`.
 */
export function autoregressiveModel(alpha?: number, sigma?: number): ModelRecipe<State, Autoregression> {
  return {
    key: `autoregressive ${alpha} ${sigma}`,
    start: () => ({
      arms: newArmTable(PAIRS_AT + PAIR_SUMS),
      pairs: new Float64Array(PAIR_SUMS),
      round: 0,
      restarted: 0,
      scatter: 0,
      scatterCount: 0,
    }),
    open: (state, world) => new Autoregressive(state, world, alpha, sigma),
  };
}

class Autoregressive implements Autoregression {
  readonly #state: State;
  readonly #world: World;
  readonly #alpha: number | undefined;
  readonly #sigma: number | undefined;

  constructor(state: State, world: World, alpha?: number, sigma?: number) {
    this.#state = state;
    this.#world = world;
    this.#alpha = alpha;
    this.#sigma = sigma;
  }

  readonly isDue = (arm: Entry): boolean => {
    const { arms, restarted } = this.#state;
    const round = arms.values[readAt(arms, arm) + ROUND];
    return round <= restarted && !(round === 0 && arm.arm.prior?.weight);
  };

  estimate({ arms }: Lineup, { mean, deviation }: Estimates): void {
    for (let i = 0; i < arms.length; i++) {
      const [level, swing, levelVar, bothVar, swingVar, shock] = this.#forecast(arms[i]);
      mean[i] = clamp(level + swing, 0, 1);
      // The coming round's own jolt is unknown for every arm, however lately it was seen.
      deviation[i] = Math.sqrt(Math.max(0, levelVar + 2 * bothVar + swingVar - shock));
    }
  }

  learn(examples: readonly Example[]): void {
    const state = this.#state;
    const { arms } = state;
    const shown = new Map<number, Example>();
    for (const example of examples) {
      const { arm, weight, reward } = example;
      const at = writeAt(arms, arm);
      arms.values[at + WEIGHT] += weight;
      arms.values[at + (weight > 0 ? SUM : OWED)] += reward;
      const earlier = shown.get(arm.row);
      if (earlier?.weight === 1 && weight === 1) {
        state.scatter += (reward - earlier.reward) ** 2 / 2;
        state.scatterCount++;
      }
      shown.set(arm.row, example);
    }
    for (const { arm } of shown.values()) this.#observe(arm);
    state.round++;

    const { alpha, shock } = this.#dynamics(undefined, 0);
    // The paper's period, k / (α³σ³), is for means from −1 to 1.
    const period = this.#world.catalogue.entries.length / (2 * alpha * Math.sqrt(shock)) ** 3;
    if (state.round - state.restarted >= period) state.restarted = state.round;
  }

  /** The variance of one reward that does not carry over to the next round. */
  #noise(): number {
    const { scatter, scatterCount } = this.#state;
    const { rewards } = this.#world;
    return rewards.dispersion > 0.999 ? rewardVariance(rewards) : scatter / Math.max(1, scatterCount);
  }

  #dynamics(features: Features | undefined, at: number): Dynamics {
    const stated = (features?.ar2 ?? {}) as Features;
    const within = (value: unknown, most: number): number | undefined =>
      typeof value === "number" ? clamp(value, 0, most) : undefined;
    const sigma = within(stated.sigma, 1) ?? this.#sigma;
    const given = {
      alpha: within(stated.alpha, 0.9999) ?? this.#alpha,
      shock: sigma === undefined ? undefined : sigma ** 2,
    };
    return fitDynamics(this.#state.arms.values, at + PAIRS_AT, this.#state.pairs, this.#spread(), given);
  }

  /** How far apart arms' means are taken to be before any is seen, as a variance. */
  #spread(): number {
    const { rewards } = this.#world;
    const typical = typicalReward(rewards);
    return Math.min(rewardVariance(rewards), (typical * (1 - typical)) ** 2);
  }

  /** The five numbers of the filter, moved on to the coming round; then σ². */
  #forecast(arm: Entry): number[] {
    const { arms, round, restarted } = this.#state;
    const at = readAt(arms, arm);
    const { values } = arms;
    const { alpha, shock } = this.#dynamics(arm.arm.features, at);
    const settled = shock / (1 - alpha * alpha);
    const seen = values[at + ROUND];
    if (seen === 0) return [typicalReward(this.#world.rewards), 0, this.#spread(), 0, settled, shock];
    const kept = seen > restarted ? alpha ** (round + 1 - seen) : 0;
    // Rounds before the first click make rewards look far steadier than they are, and the level far surer.
    const leastLevelVar = 1 / (1 / this.#spread() + values[at + COUNT] / this.#noise());
    const swingVar = kept * kept * values[at + SWING_VAR] + (1 - kept * kept) * settled;
    return [
      values[at + LEVEL],
      kept * values[at + SWING],
      Math.max(values[at + LEVEL_VAR], leastLevelVar),
      kept * values[at + BOTH_VAR],
      swingVar,
      shock,
    ];
  }

  #observe(arm: Entry): void {
    const { arms, pairs, round } = this.#state;
    const at = writeAt(arms, arm);
    const { values } = arms;
    const weight = values[at + WEIGHT];
    // Instalments and corrections wait until they add up to an observation.
    if (weight < 0.5) return;
    values[at + RECENT] += weight - values[at + RECENT] / REPAYING_ROUNDS;
    const repaid = (values[at + OWED] * weight) / values[at + RECENT];
    values[at + OWED] -= repaid;
    values[at + COUNT] += weight;
    const seen = (values[at + SUM] + repaid) / weight;
    const noise = this.#noise() / weight;
    const [level, swing, levelVar, bothVar, swingVar] = this.#forecast(arm);
    if (round > 0 && values[at + ROUND] === round) {
      const pair = [values[at + LAST] - level, seen - level, values[at + LAST_NOISE], noise] as const;
      addPair(values, at + PAIRS_AT, ...pair);
      addPair(pairs, 0, ...pair);
    }
    const [levelPull, swingPull] = [levelVar + bothVar, bothVar + swingVar];
    const total = Math.max(levelPull + swingPull + noise, 1e-30);
    const surprise = (seen - level - swing) / total;
    const filtered = [
      level + levelPull * surprise,
      swing + swingPull * surprise,
      Math.max(0, levelVar - (levelPull * levelPull) / total),
      bothVar - (levelPull * swingPull) / total,
      Math.max(0, swingVar - (swingPull * swingPull) / total),
    ];
    values.set([...filtered, round + 1, seen, noise, 0, 0], at);
  }
}
