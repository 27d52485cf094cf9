import { boundsOf, upperBoundChances } from "../explorers/upper-bound.ts";
import type { Estimates } from "../models/model.ts";
import { rewardVariance } from "../models/rewards.ts";
import type { Parameter, ScenarioFacts } from "./policy.ts";

/** What the policies that add a regression's width to its prediction have in common. */
export type Optimism = { alpha: number | undefined };

export const alphaParameter: Parameter<number | undefined> = {
  summary: "The bonus is alpha·√(xᵀA⁻¹x) of the reward range. By default it follows the rewards' spread.",
  default: undefined,
  min: 0,
  max: 100,
  search: { from: 0.05, to: 0.5 },
};

export const ridgeParameter: Parameter<number | undefined> = {
  summary: "The penalty λ on weights. 1 is the textbook's; by default it is larger the rarer rewards are.",
  default: undefined,
  min: 0.001,
  max: 1e6,
};

const USUAL_DEVIATIONS = 0.45;

/** The default grows slowly, as UCB1's does, so that an arm that was unlucky early is tried again in the end. */
export function reachOf({ rewards }: Estimates, alpha: number | undefined): number {
  return alpha ?? USUAL_DEVIATIONS * Math.sqrt(rewardVariance(rewards) * Math.log(2 + rewards.count));
}

export function optimistic(estimates: Estimates, { alpha }: Optimism, into: Float64Array): void {
  upperBoundChances(boundsOf(estimates), reachOf(estimates, alpha), into);
}

export function hasFeatures({ contextColumns, armColumns }: ScenarioFacts): boolean {
  return contextColumns + armColumns > 0;
}
