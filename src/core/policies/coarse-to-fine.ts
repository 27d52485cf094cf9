import { ridgeModel } from "../models/ridge/ridge.ts";
import { alphaParameter, type Optimism, optimistic, ridgeParameter } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/**
 * LinUCB that first looks in the few directions in which arms have differed so far: the top singular vectors of their
 * weights. After Yue, Hong and Guestrin (2012), reconstructed from the abstract and not from the paper. They fit a coarse
 * and a fine model in turn and add the widths; we fit both at once, as one regression with a wide prior in those directions.
 */
export const coarseToFine: Policy<Optimism & { rank: number; ridge: number | undefined }> = {
  name: "coarse-to-fine",
  summary: "LinUCB that learns a few directions in which arms differ, so each new arm needs less data.",
  parameters: {
    rank: {
      summary: "The dimensions of the coarse model.",
      default: 3,
      min: 1,
      max: 32,
      integer: true,
      search: [2, 5],
    },
    ridge: ridgeParameter,
    alpha: alphaParameter,
  },
  model: ({ rank, ridge }) => ridgeModel({ rank, ridge }),
  explore: optimistic,
  suits: ({ arms, contextColumns }, { rank }) => Math.min(arms, contextColumns) > 2 * rank,
};
