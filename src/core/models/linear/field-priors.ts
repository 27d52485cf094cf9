import { GROUPS } from "../../features/dictionary.ts";
import type { World } from "../model.ts";
import { FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT } from "../units.ts";
import { Evidence, priorVariances, SELDOM_MATTERS } from "./relevance.ts";

const NONE = new Float32Array(0);
const FIRST_PRECISION = 50;
const FIRST_PRIOR = new Float32Array(GROUPS + 1).fill(FIRST_PRECISION);

type Weigh = (unit: number, group: number, precision: number, pull: number) => void;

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

  /** Learns them from the weights that `eachWeight` shows. */
  fit(eachWeight: (weigh: Weigh) => void): void {
    const kinds: Evidence[][] = [];
    eachWeight((unit, group, precision, pull) => {
      const kind = this.#kindOf(unit);
      kinds[kind] ??= [];
      kinds[kind][group] ??= new Evidence();
      kinds[kind][group].add(precision, pull);
    });
    const priors = this.#priors;
    kinds.forEach((groups, kind) => {
      while (priors.length <= kind) priors.push(NONE);
      const variances = priorVariances(groups.filter(Boolean), SELDOM_MATTERS);
      priors[kind] = FIRST_PRIOR.map((first, group) => (groups[group] ? 1 / (variances.shift() as number) : first));
    });
  }

  #kindOf(unit: number): number {
    if (unit < FIRST_FEATURE_UNIT) return Math.min(unit, FIRST_SEAT_UNIT);
    return 2 + this.#world.armDictionary.columns[unit - FIRST_FEATURE_UNIT].group;
  }
}
