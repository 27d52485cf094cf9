import type { Catalogue } from "./catalogue.ts";
import type { ModelStates } from "./learning/bank.ts";
import { Mixture } from "./learning/mixture.ts";
import { SharedWorld, type WorldState } from "./learning/world.ts";
import type { ArmTable } from "./models/arm-table.ts";
import type { Share } from "./policies/path.ts";
import type { Scorer } from "./scorer.ts";

/** What deciding needs: the paths that have traffic, their models, and the dictionaries that those were learned with. */
export interface PublishedModel {
  readonly world: WorldState;
  readonly counts: ArmTable;
  readonly shares: readonly Share[];
  readonly models: ModelStates;
}

/** Gives the same probabilities as the learner that published it did. Arms added since then count as untried. */
export function loadScorer(published: PublishedModel, catalogue: Catalogue): Scorer {
  const world = new SharedWorld(published.world, published.counts, catalogue);
  const states = new Map(published.models);
  return new Mixture(world, published.shares, (recipe) => recipe.open(states.get(recipe.key), world));
}
