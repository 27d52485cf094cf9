import { groupsOf } from "../group.ts";
import type { Share } from "../policies/path.ts";
import { type Leaf, labelOf } from "./tree.ts";

/**
 * Paths with less weight get no traffic, by what their model costs to serve. A `contextual` one is asked anew for every
 * request. One of `many` arms is megabytes to send, so only the leading path serves.
 */
const LEAST_SHARES = { light: 0.005, contextual: 0.12, many: Infinity };
const MOST_SHARES = 8;

/** Leaves that differ only in continuous parameters of their explorer. They decide as one, at the weighted mean. */
export interface Bundle {
  readonly label: string;
  /** Each leaf, and its place among all leaves. */
  readonly members: readonly { readonly leaf: Leaf; readonly index: number }[];
  readonly varying: readonly string[];
  readonly leastShare: number;
}

/** Bundles the leaves of one model. */
export function bundlesOf(members: Bundle["members"], cost: keyof typeof LEAST_SHARES): Bundle[] {
  return groupsOf(members, ({ leaf }) => leaf.family).map((group) => {
    const { values, steps, continuous } = group[0].leaf;
    const varying = continuous.filter((name) => group.some(({ leaf }) => leaf.values[name] !== values[name]));
    return {
      label: labelOf(steps.filter(({ decides }) => !varying.includes(decides))),
      members: group,
      varying,
      leastShare: LEAST_SHARES[cost],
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
