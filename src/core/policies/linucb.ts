import { ridgeModel } from "../models/ridge/ridge.ts";
import { alphaParameter, hasFeatures, type Optimism, optimistic, ridgeParameter } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/** LinUCB (Li, Chu, Langford and Schapire 2010). For strong signals that are close to linear. */
export const linucb: Policy<Optimism & { ridge: number | undefined }> = {
  name: "linucb",
  summary: "Upper confidence bounds on a ridge regression over the context and the arms' features.",
  parameters: { ridge: ridgeParameter, alpha: alphaParameter },
  model: ({ ridge }) => ridgeModel({ ridge }),
  explore: optimistic,
  suits: hasFeatures,
};
