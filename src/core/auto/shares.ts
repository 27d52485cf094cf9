import { groupsOf } from "../group.ts";
import type { Share } from "../policies/path.ts";
import { type Leaf, labelOf } from "./tree.ts";

/** Paths with less weight get no traffic, which keeps deciding quick and snapshots small. */
const LEAST_SHARE = 0.005;
const LEAST_HEAVY_SHARE = 0.12;
const MOST_SHARES = 8;

/** Leaves that differ only in continuous parameters of their explorer. They decide as one, at the weighted mean. */
export interface Bundle {
  readonly label: string;
  /** Each leaf, and its place among all leaves. */
  readonly members: readonly { readonly leaf: Leaf; readonly index: number }[];
  readonly varying: readonly string[];
  readonly leastShare: number;
}

/** Bundles the leaves of one model. A `heavy` model must be asked anew for every request, or is large to send. */
export function bundlesOf(members: Bundle["members"], heavy: boolean): Bundle[] {
  return groupsOf(members, ({ leaf }) => leaf.family).map((group) => {
    const { values, steps, continuous } = group[0].leaf;
    const varying = continuous.filter((name) => group.some(({ leaf }) => leaf.values[name] !== values[name]));
    return {
      label: labelOf(steps.filter(({ decides }) => !varying.includes(decides))),
      members: group,
      varying,
      leastShare: heavy ? LEAST_HEAVY_SHARE : LEAST_SHARE,
    };
  });
}

/** The paths that get traffic, heaviest first. */
export function sharesOf(bundles: readonly Bundle[], weights: readonly number[]): Share[] {
  const serving = bundles
    .map((bundle) => ({ bundle, weight: bundle.members.reduce((total, { index }) => total + weights[index], 0) }))
    .sort((a, b) => b.weight - a.weight)
    .filter(({ bundle, weight }, i) => i === 0 || (weight >= bundle.leastShare && i < MOST_SHARES));
  const total = serving.reduce((all, { weight }) => all + weight, 0);
  return serving.map(({ bundle: { label, members, varying }, weight }) => {
    const { values, policy } = members[0].leaf;
    const settings: Share["settings"] = Object.assign({ name: policy.name }, values);
    for (const name of varying) {
      let logMean = 0;
      for (const { leaf, index } of members)
        logMean += (weights[index] / weight) * Math.log(leaf.values[name] as number);
      settings[name] = Math.exp(logMean);
    }
    return { label, settings, weight: weight / total };
  });
}
