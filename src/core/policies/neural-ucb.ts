import { gradientWidthModel } from "../models/network/gradient-width.ts";
import { alphaParameter, type Optimism, optimistic } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/** After Zhou, Li and Gu (2020), reconstructed from the abstract and not from the paper. For strong signals that are not linear. */
export const neuralUcb: Policy<Optimism> = {
  name: "neural-ucb",
  summary: "A small neural network's prediction, plus a bonus from its gradient.",
  parameters: { alpha: alphaParameter },
  model: () => gradientWidthModel,
  explore: optimistic,
  suits: ({ contextColumns, observations, meanReward }) => contextColumns > 0 && observations * meanReward >= 200,
};
