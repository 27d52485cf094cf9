import type { Entry } from "../catalogue.ts";
import { groupsOf } from "../group.ts";
import { type Bounds, upperBoundChances } from "./upper-bound.ts";

/** The places in a list of arms of each cluster's members. An arm with no `cluster` is one on its own. */
export type Clusters = readonly (readonly number[])[];

const known = new WeakMap<readonly Entry[], Clusters>();

export function clustersOf(arms: readonly Entry[]): Clusters {
  let clusters = known.get(arms);
  if (!clusters) {
    clusters = groupsOf(arms.keys(), (place) => arms[place].arm.cluster ?? place);
    known.set(arms, clusters);
  }
  return clusters;
}

/** Picks a cluster by its pooled bound, then an arm in it by the arms' own (Bouneffouf et al. 2019). */
export function clusterChances(
  clusters: Clusters,
  pooled: Bounds,
  arms: Bounds,
  reach: number,
  into: Float64Array,
): void {
  const shares = new Float64Array(clusters.length);
  upperBoundChances(pooled, reach, shares);
  into.fill(0, 0, arms.size);
  clusters.forEach((places, cluster) => {
    if (shares[cluster] === 0) return;
    const within = new Float64Array(places.length);
    const of = (values: Float64Array): Float64Array => within.map((_, i) => values[places[i]]);
    upperBoundChances({ size: places.length, mean: of(arms.mean), count: of(arms.count) }, reach, within);
    for (let i = 0; i < places.length; i++) into[places[i]] = shares[cluster] * within[i];
  });
}
