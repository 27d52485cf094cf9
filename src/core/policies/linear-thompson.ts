import { linearModel } from "../models/linear/linear.ts";
import { MANY_ARMS, memoryParameter, memorySuits } from "./drift.ts";
import type { Policy } from "./policy.ts";
import { type Sampling, sample, samplingParameters } from "./sampling.ts";

const LINEAR_OPTIMISM = 1;
const LINEAR_WIDTH = 0.3;

/** Thompson sampling on a Bayesian logistic regression. For when the best arm depends on the visitor. */
export const linearThompson: Policy<Sampling & { memory: number }> = {
  name: "linear-thompson",
  summary: "Thompson sampling on a regression over the context and the arms' features.",
  parameters: {
    memory: memoryParameter([0, 10_000, 80_000, 640_000, 5e6, 4e7]),
    ...samplingParameters({ optimism: LINEAR_OPTIMISM, width: LINEAR_WIDTH }),
  },
  model: ({ memory }) => linearModel({ memory, tide: memory === 0 || memory > 10_000 }),
  explore: sample,
  suits(facts, { memory }) {
    if (facts.contextColumns + facts.armColumns === 0 || !memorySuits(facts, memory)) return false;
    return memory === 0 || (facts.arms <= MANY_ARMS && facts.observations >= memory / 20 && 0.05);
  },
};
