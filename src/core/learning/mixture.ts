import type { Entry } from "../catalogue.ts";
import { groupsOf } from "../group.ts";
import type { Features } from "../json.ts";
import { grown } from "../maths.ts";
import type { Model, ModelRecipe } from "../models/model.ts";
import { type Path, pathOf, type Share } from "../policies/path.ts";
import type { Estimate, Scorer } from "../scorer.ts";
import { Estimator } from "./estimator.ts";
import { bandOf } from "./positions.ts";
import type { SharedWorld } from "./world.ts";

interface Part extends Path, Share {
  chances: Float64Array;
}

/** The paths that share a model, which is asked once for all of them. */
interface Branch {
  readonly model: Model;
  readonly parts: Part[];
  readonly meansOnly: boolean;
  /** Whether its parts' chances are those of the present context and arms. */
  fresh: boolean;
}

/** Scores with a weighted mixture of paths. A plain policy is a mixture of one. */
export class Mixture implements Scorer {
  readonly #world: SharedWorld;
  readonly #estimator: Estimator;
  readonly #parts: Part[];
  readonly #branches: Branch[];
  readonly #contextual: Branch[];
  #doubt = 0;
  #mixed = new Float64Array(0);

  constructor(world: SharedWorld, shares: readonly Share[], modelOf: (recipe: ModelRecipe) => Model) {
    this.#world = world;
    this.#estimator = new Estimator(world);
    this.#parts = shares.map(({ label, settings, weight }) => {
      const { policy, values, recipe } = pathOf(settings);
      return { label, settings, weight, policy, values, recipe, chances: this.#mixed };
    });
    this.#branches = groupsOf(this.#parts, ({ recipe }) => recipe.key).map((parts) => ({
      model: modelOf(parts[0].recipe),
      parts,
      meansOnly: parts.every(({ policy }) => policy.meansOnly),
      fresh: false,
    }));
    this.#contextual = this.#branches.filter(({ model }) => model.setContext);
    this.setContext(undefined);
  }

  setContext(context: Features | undefined): void {
    if (this.#contextual.length === 0) return;
    const vector = this.#world.contextDictionary.peek(context);
    for (const branch of this.#contextual) {
      branch.model.setContext?.(vector);
      branch.fresh = false;
    }
  }

  /** A slot scales every arm's reward alike, so it matters only while its effect is in doubt. */
  probabilities(arms: readonly Entry[], slot: number): Float64Array {
    const size = arms.length;
    const doubt = this.#world.slotDoubts[bandOf(slot)];
    if (doubt !== this.#doubt) for (const branch of this.#branches) branch.fresh = false;
    this.#doubt = doubt;
    this.#setArms(arms);
    let changed = false;
    for (const branch of this.#branches) {
      if (branch.fresh) continue;
      const estimates = this.#estimator.ask(branch.model, doubt, branch.meansOnly);
      for (const part of branch.parts) {
        part.chances = grown(part.chances, size);
        part.policy.explore(estimates, part.values, part.chances, branch.model);
      }
      branch.fresh = true;
      changed = true;
    }
    if (this.#parts.length === 1) return this.#parts[0].chances;
    if (changed) this.#mix(size);
    return this.#mixed;
  }

  path(index: number, uniform: number): string {
    if (this.#parts.length === 1) return this.#parts[0].label;
    let left = uniform * this.#mixed[index];
    for (const { weight, chances, label } of this.#parts) {
      left -= weight * chances[index];
      if (left < 0) return label;
    }
    return this.#parts[0].label;
  }

  estimates(arms: readonly Entry[]): Estimate[] {
    this.#setArms(arms);
    const answers = this.#branches.map(({ model, parts }) => {
      const { mean, deviation } = this.#estimator.ask(model);
      const weight = parts.reduce((total, part) => total + part.weight, 0);
      return { weight, mean: mean.slice(0, arms.length), deviation: deviation.slice(0, arms.length) };
    });
    const { low, span } = this.#world.scale;
    return arms.map((_, i) => {
      let centre = 0;
      let variance = 0;
      for (const { weight, mean } of answers) centre += weight * mean[i];
      for (const { weight, mean, deviation } of answers)
        variance += weight * (deviation[i] ** 2 + (mean[i] - centre) ** 2);
      return { mean: low + span * centre, deviation: span * Math.sqrt(variance) };
    });
  }

  #setArms(arms: readonly Entry[]): void {
    if (this.#estimator.setArms(arms)) for (const branch of this.#branches) branch.fresh = false;
  }

  #mix(size: number): void {
    this.#mixed = grown(this.#mixed, size);
    const mixed = this.#mixed;
    for (let i = 0; i < size; i++) mixed[i] = 0;
    for (const { weight, chances } of this.#parts) for (let i = 0; i < size; i++) mixed[i] += weight * chances[i];
  }
}
