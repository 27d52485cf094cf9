import { inverseGapChances } from "../explorers/inverse-gap.ts";
import { linearModel } from "../models/linear/linear.ts";
import { hasFeatures } from "./optimism.ts";
import type { Policy } from "./policy.ts";

/**
 * SquareCB (Foster and Rakhlin 2020): explores by how far behind each arm is predicted to be, and needs no measure of
 * uncertainty. Gaps are taken in deviations of a reward, so one `gamma` suits rare clicks and ratings alike.
 */
export const squarecb: Policy<{ gamma: number }> = {
  name: "squarecb",
  summary: "Tries each arm in inverse proportion to how far behind a regression puts it.",
  parameters: {
    gamma: {
      summary: "How greedy it is; multiplied by the square root of arms × observations.",
      default: 10,
      min: 0,
      max: 1e6,
      search: { from: 3, to: 30 },
    },
  },
  meansOnly: true,
  model: () => linearModel(),
  explore(estimates, { gamma }, into) {
    const { mean, dispersion } = estimates.rewards;
    // Arms' priors count as observations.
    let count = 0;
    for (let i = 0; i < estimates.size; i++) count += estimates.count[i];
    count = Math.max(count, estimates.rewards.count);
    const noise = dispersion * mean * (1 - mean);
    inverseGapChances(estimates, noise > 0 ? gamma * Math.sqrt((estimates.size * count) / noise) : 0, into);
  },
  suits: hasFeatures,
};
