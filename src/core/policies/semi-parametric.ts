import { ridgeModel } from "../models/ridge/ridge.ts";
import { alphaParameter, type Optimism, optimistic, ridgeParameter } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/**
 * Reward = θ·x + an offset for each arm, where x is the context, the arm's features and their products. For many arms
 * whose features explain most of their appeal. After Peng et al. (2019), reconstructed from the abstract and not from the
 * paper. The covariance between θ and the offsets is left out.
 */
export const semiParametric: Policy<Optimism & { ridge: number | undefined; offsetRidge: number }> = {
  name: "semi-parametric",
  summary: "One regression on the arms' features for all arms, plus an offset for what they miss in each.",
  parameters: {
    ridge: ridgeParameter,
    offsetRidge: {
      summary: "The penalty κ on offsets: the observations that halve trust in the features.",
      default: 100,
      min: 0.001,
      max: 1e9,
      search: [30, 300],
    },
    alpha: alphaParameter,
  },
  model: ({ ridge, offsetRidge }) => ridgeModel({ ridge, offsetRidge }),
  explore: optimistic,
  suits: ({ armColumns }) => armColumns > 0,
};
