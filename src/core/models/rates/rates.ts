import { type Entry, NO_ROW } from "../../catalogue.ts";
import { type ArmTable, newArmTable, readAt, writeAll, writeAt } from "../arm-table.ts";
import type { Estimates, Example, Lesson, Lineup, Model, ModelRecipe, World } from "../model.ts";
import { againstLevel, followTide, newTide, type Reading, sourceShare, type Tide } from "../tide.ts";
import { totalsOf } from "../totals.ts";
import { Families, newPopulation, type Population } from "./families.ts";
import { newJumpWatch, type Shown, watchForJump } from "./jumps.ts";
import { type Score, strengthOf, withinRates } from "./population.ts";

const [WINS, LOSSES, DISPERSION, UPDATED] = [0, 1, 2, 3];
/** The part of its memory for which what an arm teaches stays useful. */
export const USEFUL_MEMORY = 0.25;

export interface Drift {
  /** The observations over which an arm's rate forgets its past; 0 if it never does. */
  readonly memory: number;
  /** Whether all arms rise and fall together. */
  readonly tide: boolean;
}

interface RatesState {
  readonly arms: ArmTable;
  readonly tide?: Tide;
  readonly watch?: ArmTable;
  readonly population: Population;
  now: number;
}

/**
 * A Beta posterior for each arm, whose prior is learned from the others: from the arms of its item, if it has one.
 * With a memory, each rate is an autoregressive process that returns to that prior while the arm is not shown.
 * With `jumps`, a proven jump in one arm's rate means that the world has changed, and all arms start again.
 */
export function ratesModel({ memory, tide }: Drift, jumps = false): ModelRecipe<RatesState> {
  return {
    key: `rates ${memory} ${tide} ${jumps}`,
    takesTotals: true,
    start: () => ({
      arms: newArmTable(memory > 0 ? 4 : 3),
      tide: tide ? newTide() : undefined,
      watch: jumps ? newJumpWatch() : undefined,
      population: newPopulation(),
      now: 0,
    }),
    publish: (state) => ({ ...state, watch: undefined }),
    open: (state, world) => new Rates(state, world, memory),
  };
}

/** A rate whose odds are multiplied by `lift`. */
function lifted(rate: number, lift: number): number {
  return (lift * rate) / (1 - rate + lift * rate);
}

function readingOf({ arm, weight, reward, rate, count, dispersion }: Shown, lift: number): Reading {
  const expected = lifted(rate, lift);
  return {
    arm,
    slope: (reward - weight * expected) / dispersion,
    curvature: (weight * expected * (1 - expected)) / dispersion,
    doubt: 1 / (count * rate * (1 - rate)),
  };
}

function readingsOf(shown: readonly Shown[], { level }: Tide): Reading[] {
  const readings: Reading[] = [];
  for (let i = 0; i < shown.length; i++) readings.push(readingOf(shown[i], Math.exp(level)));
  return readings;
}

/** What the level has not yet taken up of the batch's surprise. */
function surplusOf(shown: readonly Shown[], lift: number): number {
  let surplus = 0;
  for (let i = 0; i < shown.length; i++) surplus += shown[i].reward - shown[i].weight * lifted(shown[i].rate, lift);
  return surplus;
}

class Rates implements Model {
  readonly #state: RatesState;
  readonly #memory: number;
  readonly #families: Families;

  constructor(state: RatesState, world: World, memory: number) {
    this.#state = state;
    this.#families = new Families(state.population, world, (entry) => this.#scoreOf(entry));
    this.#memory = memory;
  }

  estimate({ arms }: Lineup, into: Estimates): void {
    const { tide } = this.#state;
    const { mean, deviation } = into;
    const lift = Math.exp(tide?.level ?? 0);
    let prior = 0;
    // Until the last loop, `deviation` holds the variances of log-odds.
    for (let i = 0; i < arms.length; i++) {
      if (i === 0 || arms[i].arm.item !== arms[i - 1].arm.item) prior = this.#families.priorOf(arms[i]);
      const { rate, count } = this.#posterior(this.#scoreOf(arms[i], prior), prior);
      mean[i] = lifted(rate, lift);
      deviation[i] = 1 / ((count + 1) * rate * (1 - rate));
    }
    if (tide) againstLevel(tide, arms, deviation);
    for (let i = 0; i < arms.length; i++) deviation[i] = Math.sqrt(deviation[i]) * mean[i] * (1 - mean[i]);
    if (this.#memory > 0) into.horizon = Math.min(into.horizon, this.#memory * USEFUL_MEMORY);
  }

  learn(examples: readonly Example[], lesson: Lesson): void {
    const state = this.#state;
    const { tide } = state;
    const { arms, weights, rewards, weight: elapsed } = totalsOf(examples);
    const shown: (Shown & Score)[] = [];
    for (let i = 0; i < arms.length; i++) {
      if (arms[i].row !== NO_ROW) shown.push(this.#shown(arms[i], weights[i], rewards[i], lesson));
    }
    if (tide && state.now > 0) followTide(tide, elapsed, readingsOf(shown, tide));
    const lift = Math.exp(tide?.level ?? 0);
    const surplus = tide ? surplusOf(shown, lift) : 0;
    for (let i = 0; i < shown.length; i++) this.#add(shown[i], lift, surplus, state.now + elapsed / 2);
    state.now += elapsed;
    if (state.watch) this.#restartOnJump(state.watch, shown, lift);
    this.#families.update(state.now);
  }

  #shown(arm: Entry, weight: number, reward: number, lesson: Lesson): Shown & Score {
    const prior = this.#families.priorOf(arm);
    const score = this.#scoreOf(arm, prior);
    const { rate, count } = this.#posterior(score, prior);
    return {
      arm,
      weight,
      reward,
      wins: score.wins,
      losses: score.losses,
      rate,
      count,
      dispersion: lesson.dispersionOf(arm),
    };
  }

  /** The `surplus` is not the doing of the arms that the level is read from. */
  #add(
    { arm, weight, reward, wins, losses, rate, dispersion }: Shown & Score,
    lift: number,
    surplus: number,
    time: number,
  ): void {
    const { tide, arms } = this.#state;
    const at = writeAt(arms, arm);
    // These weights restate the batch at level 0, and keep the information that it holds.
    const divisor = 1 - rate + lift * rate;
    const share = tide ? sourceShare(tide, arm) : 0;
    const earned = reward - share * ((weight * lift * rate) / divisor + surplus);
    const before = arms.values[at + DISPERSION];
    arms.values[at + WINS] = wins * before + earned / divisor;
    arms.values[at + LOSSES] = losses * before + (((1 - share) * weight - earned) * lift) / divisor;
    arms.values[at + DISPERSION] = dispersion;
    if (this.#memory > 0) arms.values[at + UPDATED] = time;
  }

  #restartOnJump(watch: ArmTable, shown: readonly Shown[], lift: number): void {
    const { arms, now } = this.#state;
    for (const each of shown) {
      const since = watchForJump(watch, each, lifted(each.rate, lift));
      if (!since) continue;
      writeAll(watch).fill(0);
      writeAll(arms).fill(0);
      const at = writeAt(arms, each.arm);
      arms.values[at + WINS] = since.reward;
      arms.values[at + LOSSES] = (since.weight - since.reward) * lift;
      arms.values[at + DISPERSION] = each.dispersion;
      if (this.#memory > 0) arms.values[at + UPDATED] = now;
      // One arm says little of the population, so the old fit stands for a while.
      this.#state.population.fittedAt = now;
      return;
    }
  }

  /** A reward can come before the weight that goes with it, so a score can be below 0 for a while. */
  #posterior({ wins, losses }: Score, prior: number): { rate: number; count: number } {
    const strength = strengthOf(prior, this.#state.population.spread);
    const count = Math.max(wins, 0) + Math.max(losses, 0) + strength;
    return { rate: withinRates((Math.max(wins, 0) + strength * prior) / count), count };
  }

  /** An arm's evidence, aged towards `prior` if that is given. */
  #scoreOf(entry: Entry, prior?: number): Score {
    const { arms, now, population } = this.#state;
    const at = readAt(arms, entry);
    const dispersion = arms.values[at + DISPERSION] || 1;
    let wins = arms.values[at + WINS] / dispersion;
    let losses = arms.values[at + LOSSES] / dispersion;
    const count = wins + losses;
    if (this.#memory > 0 && prior !== undefined && count > 0) {
      const kept = Math.exp((arms.values[at + UPDATED] - now) / this.#memory);
      const strength = strengthOf(prior, population.spread);
      const aged = 1 / ((kept * kept) / (count + strength) + (1 - kept * kept) / strength);
      const excess = (aged * kept * (wins - count * prior)) / (count + strength);
      wins = (aged - strength) * prior + excess;
      losses = aged - strength - wins;
    }
    return { wins, losses };
  }
}
