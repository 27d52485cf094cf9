import { countsModel } from "../models/counts.ts";
import { ratesModel } from "../models/rates/rates.ts";
import type { Policy } from "./policy.ts";
import { type Sampling, sample, samplingParameters } from "./sampling.ts";

const STEADY_OPTIMISM = 0.92;
const STEADY_WIDTH = 0.3;

/** Thompson (1933): show each arm about as often as it is likely to be the best. For steady rates and no context. */
export const thompson: Policy<Sampling & { prior: string }> = {
  name: "thompson",
  summary: "Shows each arm as often as it is likely to be the best. Ignores context.",
  parameters: {
    prior: {
      summary: "What is expected of an untried arm: anything (Beta(1, 1)), or what is learned from the other arms.",
      default: "flat",
      choices: ["flat", "learned"],
      search: ["learned"],
    },
    ...samplingParameters({ optimism: STEADY_OPTIMISM, width: STEADY_WIDTH }, { optimism: 0, width: 1 }),
  },
  model: ({ prior }) => (prior === "flat" ? countsModel(2) : ratesModel({ memory: 0, tide: false })),
  explore: sample,
};
