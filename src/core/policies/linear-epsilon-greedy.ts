import { greedyChances, mixUniform } from "../explorers/greedy.ts";
import { doublyRobustModel } from "../models/ridge/doubly-robust.ts";
import { epsilonParameter } from "./epsilon-greedy.ts";
import { hasFeatures } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/**
 * Bahyl's contextual bandit for e-commerce: a linear model with doubly robust updates, and 5% uniform choice.
 * Theirs is Vowpal Wabbit's gradient descent every four hours; ours is least squares after every batch.
 */
export const linearEpsilonGreedy: Policy<{ epsilon: number }> = {
  name: "linear-epsilon-greedy",
  summary: "The best arm by a doubly robust regression, and a uniform choice for a fixed share of traffic.",
  parameters: { epsilon: epsilonParameter(0.05) },
  model: doublyRobustModel,
  explore(estimates, { epsilon }, into) {
    greedyChances(estimates, 1, into);
    mixUniform(into, estimates.size, epsilon);
  },
  suits: hasFeatures,
};
