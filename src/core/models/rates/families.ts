import type { Entry } from "../../catalogue.ts";
import { clamp } from "../../maths.ts";
import type { World } from "../model.ts";
import { typicalReward } from "../rewards.ts";
import { familyRate, fitSpread, type Score, spacedSample, USUAL_SPREAD } from "./population.ts";

/** The population is fitted on at most this many arms and items, and an item's rate on this many of its arms. */
const SAMPLED_ARMS = 600;
const SAMPLED_ITEMS = 300;
const SAMPLED_SIBLINGS = 32;
/** The variance of log-odds between items, and of the first guess at the scenario's rate. */
const ITEM_SPREAD = 0.5;
const VAGUE_SPREAD = 4;

export interface Population {
  /** The rate that arms scatter around, and the variance of their log-odds. */
  rate: number;
  spread: number;
  fittedAt: number;
}

export function newPopulation(): Population {
  return { rate: 0.5, spread: USUAL_SPREAD, fittedAt: 0 };
}

/** What to expect of an arm from its family: the arms of its item, or else all arms without one. */
export class Families {
  readonly #population: Population;
  readonly #world: World;
  readonly #scoreOf: (entry: Entry) => Score;
  /** The items' rates that have been worked out since the last batch, and the catalogue that they hold for. */
  readonly #itemRates = new Map<string, number>();
  #itemRatesOf: unknown;

  constructor(population: Population, world: World, scoreOf: (entry: Entry) => Score) {
    this.#population = population;
    this.#world = world;
    this.#scoreOf = scoreOf;
  }

  priorOf({ arm: { item } }: Entry): number {
    const { rate, spread } = this.#population;
    if (item === undefined) return rate;
    const { catalogue } = this.#world;
    if (this.#itemRatesOf !== catalogue) this.#itemRates.clear();
    this.#itemRatesOf = catalogue;
    let prior = this.#itemRates.get(item);
    if (prior === undefined) {
      const siblings = catalogue.items.get(item);
      if (!siblings) return rate;
      prior = familyRate(this.#scores(siblings, SAMPLED_SIBLINGS), spread, rate, ITEM_SPREAD);
      this.#itemRates.set(item, prior);
    }
    return prior;
  }

  /** Call after the scores have changed, `now` observations in. It fits the population again when enough is new. */
  update(now: number): void {
    this.#itemRates.clear();
    const population = this.#population;
    const { catalogue, rewards } = this.#world;
    const wait = clamp(now / 8, 10, 2000 + 20 * Math.min(SAMPLED_ARMS, catalogue.entries.length));
    if (population.fittedAt > 0 && now - population.fittedAt < wait) return;
    population.fittedAt = now;
    const withoutItem = catalogue.entries.filter(({ arm }) => arm.item === undefined);
    const loose = this.#scores(withoutItem, SAMPLED_ARMS);
    const items: Score[][] = [];
    for (const entry of catalogue.entries) {
      const siblings = entry.arm.item === undefined ? undefined : catalogue.items.get(entry.arm.item);
      if (siblings?.[0] !== entry) continue;
      const family = this.#scores(siblings, SAMPLED_SIBLINGS);
      if (family.length > 1 && items.push(family) === SAMPLED_ITEMS) break;
    }
    const guess = typicalReward(rewards);
    population.spread = fitSpread([loose, ...items], guess, items.length > 0 ? ITEM_SPREAD : VAGUE_SPREAD);
    population.rate = familyRate(loose, population.spread, guess, VAGUE_SPREAD);
  }

  /** The scores of those that have been tried, among at most `most` of `entries`. */
  #scores(entries: readonly Entry[], most: number): Score[] {
    const scores: Score[] = [];
    for (const entry of spacedSample(entries, most)) {
      const { wins, losses } = this.#scoreOf(entry);
      if (wins + losses > 0) scores.push({ wins: Math.max(wins, 0), losses: Math.max(losses, 0) });
    }
    return scores;
  }
}
