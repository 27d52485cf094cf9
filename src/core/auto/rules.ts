import type { Catalogue } from "../catalogue.ts";
import { groupsOf } from "../group.ts";
import { sum } from "../maths.ts";
import type { World } from "../models/model.ts";
import type { ScenarioFacts } from "../policies/policy.ts";
import type { Leaf } from "./tree.ts";

const clusterCounts = new WeakMap<Catalogue, number>();

function clustersOf(catalogue: Catalogue): number {
  const known = clusterCounts.get(catalogue);
  if (known !== undefined) return known;
  const clusters = new Set<string>();
  for (const { arm } of catalogue.entries) if (arm.cluster !== undefined) clusters.add(arm.cluster);
  clusterCounts.set(catalogue, clusters.size);
  return clusters.size;
}

export function factsOf({ catalogue, contextDictionary, armDictionary, rewards }: World): ScenarioFacts {
  return {
    arms: catalogue.entries.length,
    items: catalogue.items.size,
    clusters: clustersOf(catalogue),
    contextColumns: contextDictionary.columns.length,
    armColumns: armDictionary.columns.length,
    clicks: rewards.dispersion > 0.999,
    observations: rewards.count,
    meanReward: rewards.mean,
  };
}

/**
 * Each leaf's share before any evidence. A candidate has as much as its rules give its best leaf, split among
 * its leaves in proportion. If the rules would prune everything, the first candidate stays.
 */
export function creditsOf(leaves: readonly Leaf[], facts: ScenarioFacts): number[] {
  const candidates = groupsOf(leaves, ({ steps }) => steps[0].label);
  const credits = candidates.flatMap((candidate) => {
    const fits = candidate.map(({ policy, values }) => Number(policy.suits?.(facts, values) ?? 1));
    const total = sum(fits) / Math.max(...fits);
    return fits.map((fit) => (fit > 0 ? fit / total : 0));
  });
  return sum(credits) > 0 ? credits : leaves.map((_, i) => Number(i < candidates[0].length));
}
