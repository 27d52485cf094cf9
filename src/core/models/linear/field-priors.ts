import { GROUPS } from "../../features/dictionary.ts";
import type { World } from "../model.ts";
import { FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT } from "../units.ts";
import { Evidence, priorVariances, SELDOM_MATTERS } from "./relevance.ts";
import { age, PRECISION, PULL } from "./weight.ts";

const NONE = new Float32Array(0);
const FIRST_PRECISION = 50;
const FIRST_PRIOR = new Float32Array(GROUPS + 1).fill(FIRST_PRECISION);

/** How much each field of the context matters to each kind of unit: the shared one, the seats, and each field of the arms. */
export class FieldPriors {
  /** For each kind, the prior precision of the constant's weight and then of each group of columns. */
  readonly #priors: Float32Array[];
  readonly #world: World;

  constructor(priors: Float32Array[], world: World) {
    this.#priors = priors;
    this.#world = world;
  }

  of(unit: number): Float32Array {
    const priors = this.#priors;
    const kind = this.#kindOf(unit);
    return kind < priors.length && priors[kind].length > 0 ? priors[kind] : FIRST_PRIOR;
  }

  /** Moves a unit's weights towards their priors. */
  age(unit: number, weights: Float32Array, kept: number): void {
    for (let at = 0; at + 1 < weights.length; at += 2) {
      if (weights[at + PRECISION] > 0) age(weights, at, this.of(unit)[this.#groupAt(at)], kept);
    }
  }

  /** Learns them from the weights of all units. */
  fit(units: readonly Float32Array[]): void {
    const kinds: Evidence[][] = [];
    for (let unit = 0; unit < units.length; unit++) {
      if (units[unit].length === 0) continue;
      kinds[this.#kindOf(unit)] ??= [];
      this.#weigh(units[unit], kinds[this.#kindOf(unit)]);
    }
    const priors = this.#priors;
    kinds.forEach((groups, kind) => {
      if (groups.length === 0) return;
      while (priors.length <= kind) priors.push(NONE);
      const variances = priorVariances(groups.filter(Boolean), SELDOM_MATTERS);
      priors[kind] = FIRST_PRIOR.map((first, group) => (groups[group] ? 1 / (variances.shift() as number) : first));
    });
  }

  #weigh(weights: Float32Array, groups: Evidence[]): void {
    for (let at = 0; at + 1 < weights.length; at += 2) {
      if (!(weights[at + PRECISION] > 0)) continue;
      const group = this.#groupAt(at);
      groups[group] ??= new Evidence();
      groups[group].add(weights[at + PRECISION], weights[at + PULL]);
    }
  }

  #groupAt(at: number): number {
    return at === 0 ? 0 : this.#world.contextDictionary.columns[at / 2 - 1].group + 1;
  }

  #kindOf(unit: number): number {
    if (unit < FIRST_FEATURE_UNIT) return Math.min(unit, FIRST_SEAT_UNIT);
    return 2 + this.#world.armDictionary.columns[unit - FIRST_FEATURE_UNIT].group;
  }
}
