import { clusterChances, clustersOf } from "../explorers/clusters.ts";
import { boundsOf } from "../explorers/upper-bound.ts";
import { rewardVariance } from "../models/rewards.ts";
import { type ClusterRidge, clusterRidgeModel } from "../models/ridge/cluster-ridge.ts";
import { alphaParameter, type Optimism, reachOf, ridgeParameter } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/** The contextual form of `clustered-ucb`, and a reconstruction like it: LinUCB over clusters, then within one. */
export const clusteredLinucb: Policy<Optimism & { ridge: number | undefined }, ClusterRidge> = {
  name: "clustered-linucb",
  summary: "Picks a cluster of arms by LinUCB, then an arm in it.",
  parameters: { ridge: ridgeParameter, alpha: alphaParameter },
  model: ({ ridge }) => clusterRidgeModel(ridge),
  explore(estimates, { alpha }, into, model) {
    const arms = boundsOf(estimates);
    const clusters = clustersOf(estimates.arms);
    const size = clusters.length;
    const firsts = clusters.map(([first]) => estimates.arms[first]);
    const pooled = {
      size,
      mean: new Float64Array(size),
      deviation: new Float64Array(size),
      count: new Float64Array(size),
    };
    model.estimateClusters(firsts, pooled);
    const noise = rewardVariance(estimates.rewards);
    clusters.forEach((places, cluster) => {
      // A cluster with no regression of its own, such as a lone arm, is as good as its best arm.
      const best = places.reduce((a, b) => (arms.mean[b] > arms.mean[a] ? b : a));
      const isPooled = model.isPooled(firsts[cluster]);
      if (!isPooled) pooled.mean[cluster] = arms.mean[best];
      pooled.count[cluster] = isPooled ? noise / pooled.deviation[cluster] ** 2 : arms.count[best];
    });
    clusterChances(clusters, pooled, arms, reachOf(estimates, alpha), into);
  },
  suits: ({ clusters, contextColumns }) => clusters > 1 && contextColumns > 0,
};
