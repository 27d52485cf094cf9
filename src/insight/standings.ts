import type { Entry } from "../core/catalogue.ts";
import { groupBy } from "../core/group.ts";
import type { Noise } from "../ledger/counts/noise.ts";
import type { Panel } from "../ledger/counts/panel.ts";
import { type Belief, beliefOf, chancesOfBest, intervalOf } from "./belief.ts";
import { type Fit, fitPanel } from "./fit.ts";

export interface Standing {
  /** Its mean reward had it been shown to everyone all along. `null` until it has been learned from. */
  readonly estimate: number | null;
  /** 95%. */
  readonly interval: readonly [number, number] | null;
  /** Among the arms of its item, or among all that have none. */
  readonly chanceBest: number;
}

export interface Contest extends Standing {
  readonly verdict: "winner" | "leading" | "too-little-data";
  readonly arm: string;
}

/** Owners look often, and among equal arms one will pass 95% by luck sooner or later. */
const WINNING_CHANCE = 0.995;
const FEWEST_REWARDS = 20;

/** How the arms of a panel stand against each other. Arms are named by their place in `entries`. */
export class Standings {
  readonly entries: readonly Entry[];
  readonly beliefs: readonly Belief[];
  readonly #fit: Fit;
  readonly #noise: Noise;
  readonly #rivals: Map<string | undefined, number[]>;
  readonly #chances: Float64Array;

  constructor(panel: Panel, entries: readonly Entry[], noise: Noise) {
    const fit = fitPanel(panel, entries, noise);
    this.entries = entries;
    this.beliefs = entries.map((_, arm) => beliefOf(fit.means[arm], fit.trials[arm], noise));
    this.#fit = fit;
    this.#noise = noise;
    this.#chances = new Float64Array(entries.length).fill(Number.NaN);
    this.#rivals = groupBy(entries.keys(), (arm) => entries[arm].arm.item);
  }

  of(arm: number): Standing {
    const [mean, trials] = [this.#fit.means[arm], this.#fit.trials[arm]];
    const known = trials > 0;
    return {
      estimate: known ? this.#noise.floor + this.#noise.span * mean : null,
      interval: known ? intervalOf(mean, trials, this.#noise) : null,
      chanceBest: this.#chanceOf(arm),
    };
  }

  /** The likeliest best arm of an item, or of those without one. Nothing if there is no choice to make. */
  contest(item?: string): Contest | null {
    const rivals = this.#rivals.get(item) ?? [];
    if (rivals.length < 2) return null;
    const leader = rivals.reduce((best, arm) => (this.#chanceOf(arm) > this.#chanceOf(best) ? arm : best));
    const standing = this.of(leader);
    const rewards = rivals.reduce((total, arm) => total + this.#fit.means[arm] * this.#fit.trials[arm], 0);
    const enough = rewards >= FEWEST_REWARDS && standing.estimate !== null;
    const verdict = !enough ? "too-little-data" : standing.chanceBest >= WINNING_CHANCE ? "winner" : "leading";
    return { verdict, arm: this.entries[leader].arm.id, ...standing };
  }

  /** Worked out an item at a time, so that one page of a large catalogue costs only its own items. */
  #chanceOf(arm: number): number {
    if (Number.isNaN(this.#chances[arm])) {
      const rivals = this.#rivals.get(this.entries[arm].arm.item) ?? [];
      const chances = chancesOfBest(rivals.map((rival) => this.beliefs[rival]));
      for (const [i, rival] of rivals.entries()) this.#chances[rival] = chances[i];
    }
    return this.#chances[arm];
  }
}
