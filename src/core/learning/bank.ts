import type { Example, Lesson, Model, ModelRecipe, Reassigned } from "../models/model.ts";
import type { Experience } from "./experience.ts";

/** A model that starts late goes through the past in batches of this size. */
const CATCH_UP_BATCH = 200;

export type ModelStates = [key: string, state: unknown][];

/** The models that are learning, one for each key however many policies use it. */
export class ModelBank {
  readonly #experience: Experience;
  readonly #running = new Map<string, { recipe: ModelRecipe; state: unknown; model: Model }>();

  constructor(experience: Experience) {
    this.#experience = experience;
  }

  model(key: string): Model {
    return (this.#running.get(key) as { model: Model }).model;
  }

  /** Runs exactly these models. One that is neither running nor in `saved` first learns from past experience. */
  run(recipes: readonly ModelRecipe[], saved: ModelStates = []): void {
    const wanted = new Set(recipes.map(({ key }) => key));
    for (const key of this.#running.keys()) if (!wanted.has(key)) this.#running.delete(key);
    const states = new Map(saved);
    // Models draw from one source, so they must take their turns in the same order after a restart.
    const order = [...states.keys()];
    for (const recipe of recipes.toSorted((a, b) => order.indexOf(a.key) - order.indexOf(b.key))) {
      if (this.#running.has(recipe.key)) continue;
      const state = states.has(recipe.key) ? states.get(recipe.key) : recipe.start();
      const model = recipe.open(state, this.#experience.world);
      this.#running.set(recipe.key, { recipe, state, model });
      if (!states.has(recipe.key)) this.#catchUp(recipe, model);
    }
  }

  /** Starts every model again from past experience, as after a change of the rewards' scale. */
  restart(): void {
    const recipes = [...this.#running.values()].map(({ recipe }) => recipe);
    this.#running.clear();
    this.run(recipes);
  }

  forget(reassigned: Reassigned): void {
    if (reassigned.seats.length + reassigned.contextColumns.length + reassigned.armColumns.length === 0) return;
    for (const { model } of this.#running.values()) model.forget?.(reassigned);
  }

  learn(examples: readonly Example[], effortOf: (key: string) => number): void {
    const { released } = this.#experience;
    for (const [key, { model }] of this.#running) model.learn(examples, this.#lesson(released, effortOf(key)));
  }

  save(): ModelStates {
    return [...this.#running].map(([key, { state }]) => [key, state]);
  }

  publish(keys: ReadonlySet<string>): ModelStates {
    return [...this.#running]
      .filter(([key]) => keys.has(key))
      .map(([key, { recipe, state }]) => [key, recipe.publish?.(state) ?? state]);
  }

  /** A lesson whose past is the first `length` examples. */
  #lesson(length: number, effort: number): Lesson {
    const experience = this.#experience;
    return {
      random: experience.random,
      past: { length, peek: (index) => experience.past.peek(index) },
      effort,
      dispersionOf: (entry) => experience.dispersionOf(entry),
    };
  }

  #catchUp(recipe: ModelRecipe, model: Model): void {
    const { past, released, world } = this.#experience;
    const totals = recipe.takesTotals && world.rewards.count > 0 ? this.#experience.olderTotals() : [];
    if (totals.length > 0) model.learn(totals, this.#lesson(0, 1));
    // A costly model budgets its work by the batch, so it gets just one.
    const step = recipe.costly ? released : CATCH_UP_BATCH;
    for (let start = 0; start < released; start += step) {
      const end = Math.min(start + step, released);
      model.learn(past.slice(start, end), this.#lesson(end, 1));
    }
  }
}
