import type { Entry } from "../../catalogue.ts";
import type { Vector } from "../../features/vector.ts";
import { clamp, grown, logit, sigmoid } from "../../maths.ts";
import { type ArmTable, newArmTable, readAt, writeAll, writeAt } from "../arm-table.ts";
import type { Estimates, Example, Lesson, Lineup, Model, ModelRecipe, Reassigned, World } from "../model.ts";
import { spacedSample, USUAL_SPREAD } from "../rates/population.ts";
import { type Drift, USEFUL_MEMORY } from "../rates/rates.ts";
import { typicalReward } from "../rewards.ts";
import { SEATS } from "../sizes.ts";
import { followTide, newTide, type Reading, sourceShare, type Tide } from "../tide.ts";
import { totalsOf } from "../totals.ts";
import { FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT, SHARED_UNIT } from "../units.ts";
import { Evidence, priorVariances, USUALLY_MATTERS } from "./relevance.ts";
import { newTastes, Tastes, type TastesState } from "./tastes.ts";
import { age, logisticUpdate, move, PRECISION, PULL, type Update } from "./weight.ts";

/** Prior precisions. */
const LEVEL_PRIOR = 0.25;
const ITEM_PRIOR = 2;
/** How much arms differ is fitted on at most this many. */
const SAMPLED_ARMS = 1000;
/** What one decision teaches helps only the share of later ones whose contexts are like it. */
const CONTEXT_HORIZON = 0.1;

interface LinearState {
  /** The log-odds of the first batch, and a weight on top of that. */
  base: number;
  readonly level: Float64Array;
  readonly tide?: Tide;
  /** Each arm's own weight, and each item's, which is kept in the row of its first arm. */
  readonly own: ArmTable;
  readonly items: ArmTable;
  ownPrior: number;
  readonly tastes: TastesState;
  now: number;
  fittedAt: number;
}

/**
 * Bayesian logistic regression with independent weights, learned by assumed density filtering. An arm's log-odds are
 * a shared level, its item's and its own weight, and the context's weights for all arms, for this arm and for each
 * of its features.
 */
export function linearModel({ memory, tide }: Drift = { memory: 0, tide: true }): ModelRecipe<LinearState> {
  return {
    key: `linear ${memory} ${tide}`,
    takesTotals: true,
    start: () => ({
      base: 0,
      level: new Float64Array(2),
      tide: tide ? newTide() : undefined,
      own: newArmTable(2),
      items: newArmTable(2),
      ownPrior: 1 / USUAL_SPREAD,
      tastes: newTastes(),
      now: 0,
      fittedAt: 0,
    }),
    open: (state, world) => new Linear(state, world, memory),
  };
}

/** Turns log-odds and their variances into rates and their deviations. */
function toRates({ mean, deviation, meansOnly }: Estimates, size: number): void {
  for (let i = 0; i < size; i++) {
    const rate = sigmoid(mean[i]);
    mean[i] = rate;
    if (!meansOnly) deviation[i] = rate * (1 - rate) * Math.sqrt(deviation[i]);
  }
}

class Linear implements Model {
  readonly #state: LinearState;
  readonly #world: World;
  readonly #memory: number;
  readonly #tastes: Tastes;
  readonly #update: Update = { variance: 0.5, slope: 0.5, precision: 0.5 };
  /** For each arm of the latest lineup, or the one being learned: its log-odds without the context, and their variance. */
  #means = new Float64Array(1);
  #variances = new Float64Array(1);
  /** That lineup, the seats to score at once, and whether any of its arms has features. */
  #lineup: Lineup | undefined;
  #seated = 0;
  #described = false;

  constructor(state: LinearState, world: World, memory: number) {
    this.#state = state;
    this.#world = world;
    this.#memory = memory;
    this.#tastes = new Tastes(state.tastes, world);
  }

  setContext(context: Vector): void {
    this.#tastes.setContext(context);
  }

  estimate(lineup: Lineup, into: Estimates): void {
    const { seats, features } = lineup;
    const size = seats.length;
    const tastes = this.#tastes;
    if (lineup !== this.#lineup) this.#setLineup(lineup);
    const scored = this.#seated > 0 && tastes.scoreSeats(this.#seated, into.meansOnly) ? this.#seated : 0;
    const shared = this.#sharedLogOdds();
    const { mean, deviation } = into;
    const { means, variances } = tastes;
    const ownMeans = this.#means;
    const ownVariances = this.#variances;
    for (let i = 0; i < size; i++) {
      const seat = seats[i];
      if (seat >= scored) tastes.score(FIRST_SEAT_UNIT + seat);
      mean[i] = shared + ownMeans[i] + (seat < 0 ? 0 : means[FIRST_SEAT_UNIT + seat]);
      deviation[i] = ownVariances[i] + (seat < 0 ? 0 : variances[FIRST_SEAT_UNIT + seat]);
    }
    for (let i = 0; this.#described && i < size; i++) tastes.addFeatures(features[i], mean, deviation, i);
    toRates(into, size);
    if (this.#memory > 0) into.horizon = Math.min(into.horizon, this.#memory * USEFUL_MEMORY);
    into.horizon *= CONTEXT_HORIZON;
  }

  learn(examples: readonly Example[], lesson: Lesson): void {
    const state = this.#state;
    this.#lineup = undefined;
    if (state.now === 0) state.base = logit(typicalReward(this.#world.rewards));
    const { arms, places, weight: elapsed } = totalsOf(examples);
    const readings: Reading[] = [];
    for (let i = 0; i < arms.length; i++) readings.push({ arm: arms[i], slope: 0, curvature: 0, doubt: 0 });
    for (let i = 0; i < examples.length; i++) {
      const { variance, slope, precision } = this.#learnOne(examples[i], lesson.dispersionOf(examples[i].arm));
      const reading = readings[places[i]];
      reading.slope += slope;
      reading.curvature += precision / (1 + precision * variance);
      reading.doubt = variance;
    }
    if (state.tide && state.now > 0) followTide(state.tide, elapsed, readings);
    state.now += elapsed;
    this.#refit();
  }

  forget(reassigned: Reassigned): void {
    this.#tastes.forget(reassigned);
  }

  #sharedLogOdds(): number {
    const { base, level, tide } = this.#state;
    this.#tastes.score(SHARED_UNIT);
    return base + (tide?.level ?? 0) + level[PULL] / (LEVEL_PRIOR + level[PRECISION]) + this.#tastes.means[SHARED_UNIT];
  }

  #firstOfItem({ arm: { item } }: Entry): Entry | undefined {
    return item === undefined ? undefined : this.#world.catalogue.items.get(item)?.[0];
  }

  #setLineup(lineup: Lineup): void {
    const { arms, features } = lineup;
    this.#lineup = lineup;
    this.#means = grown(this.#means, arms.length);
    this.#variances = grown(this.#variances, arms.length);
    this.#described = false;
    for (let i = 0; i < arms.length; i++) {
      this.#withoutContext(arms[i], i);
      if (features[i].columns.length > 0) this.#described = true;
    }
    const seated = Math.min(SEATS, this.#state.tastes.units.length - FIRST_SEAT_UNIT, this.#world.catalogue.rows);
    this.#seated = arms.length > 1 && 2 * arms.length >= seated ? seated : 0;
  }

  /** Writes the log-odds that an arm and its item add, and the variance of the arm's part. */
  #withoutContext(arm: Entry, place: number): void {
    const { own, ownPrior, items } = this.#state;
    const at = readAt(own, arm);
    this.#variances[place] = 1 / (ownPrior + own.values[at + PRECISION]);
    this.#means[place] = this.#variances[place] * own.values[at + PULL];
    const first = this.#firstOfItem(arm);
    if (!first) return;
    const itemAt = readAt(items, first);
    this.#means[place] += items.values[itemAt + PULL] / (ITEM_PRIOR + items.values[itemAt + PRECISION]);
  }

  #learnOne({ context, arm, armFeatures, weight, reward }: Example, dispersion: number): Update {
    const { level, own, ownPrior, items, tide } = this.#state;
    const tastes = this.#tastes;
    const update = this.#update;
    const seat = this.#world.seatOf(arm);
    tastes.setContext(context);
    this.#withoutContext(arm, 0);
    if (seat >= 0) tastes.addUnit(FIRST_SEAT_UNIT + seat, 1, this.#means, this.#variances, 0);
    tastes.addFeatures(armFeatures, this.#means, this.#variances, 0);
    const logOdds = this.#sharedLogOdds() + this.#means[0];
    let variance = this.#variances[0] + tastes.variances[SHARED_UNIT] + 1 / (LEVEL_PRIOR + level[PRECISION]);
    const first = this.#firstOfItem(arm);
    const itemAt = first ? writeAt(items, first) : 0;
    if (first) variance += 1 / (ITEM_PRIOR + items.values[itemAt + PRECISION]);
    logisticUpdate(logOdds, variance, weight / dispersion, reward / dispersion, update);

    move(level, 0, 1, LEVEL_PRIOR, update);
    if (first) move(items.values, itemAt, 1, ITEM_PRIOR, update);
    const at = writeAt(own, arm);
    move(own.values, at, 1, ownPrior, update, tide ? 1 - sourceShare(tide, arm) : 1);
    tastes.learn(SHARED_UNIT, 1, update);
    if (seat >= 0) tastes.learn(FIRST_SEAT_UNIT + seat, 1, update);
    for (let i = 0; i < armFeatures.columns.length; i++) {
      tastes.learn(FIRST_FEATURE_UNIT + armFeatures.columns[i], armFeatures.values[i], update);
    }
    return update;
  }

  /** Ages the weights and learns their priors, seldom enough that each observation pays for a few weights. */
  #refit(): void {
    const state = this.#state;
    const { own } = state;
    const elapsed = state.now - state.fittedAt;
    const wait = clamp(state.now / 10, 20, this.#memory > 0 ? this.#memory / 20 : 5000);
    if (elapsed < wait || elapsed < Math.min(state.now / 2, (this.#tastes.size() + own.values.length / 20) / 8)) return;
    state.fittedAt = state.now;
    if (this.#memory > 0) {
      const kept = Math.exp(-elapsed / this.#memory);
      this.#tastes.age(kept);
      const values = writeAll(own);
      for (let at = 0; at + own.width < values.length; at += own.width + 1) {
        if (values[at + PRECISION] > 0) age(values, at, state.ownPrior, kept);
      }
    }
    this.#tastes.fitPriors();
    const evidence = new Evidence();
    for (const entry of spacedSample(this.#world.catalogue.entries, SAMPLED_ARMS)) {
      const at = readAt(own, entry);
      if (at > 0) evidence.add(own.values[at + PRECISION], own.values[at + PULL]);
    }
    state.ownPrior = 1 / priorVariances([evidence], USUALLY_MATTERS)[0];
  }
}
