import { type Autoregression, autoregressiveModel } from "../models/autoregressive/autoregressive.ts";
import type { Policy } from "./policy.ts";

/**
 * AR2 (Chen, Golrezaei and Bouneffouf), for rewards that change quickly and fall back towards a level. Reconstructed from
 * a summary and others' implementations, in its optimistic form. The paper alternates rounds between the leader and an arm
 * that is triggered, meaning that it may by now have overtaken. Our round is a whole batch, so each gets half of it.
 */
export const ar2: Policy<{ c: number; alpha: number | undefined; sigma: number | undefined }, Autoregression> = {
  name: "ar2",
  summary:
    "Alternates between the leader and arms that may have overtaken it since they were last seen. Ignores context.",
  parameters: {
    c: {
      summary: "How many deviations of its forecast an arm may make up.",
      default: 1,
      min: 0,
      max: 100,
      search: { from: 0.5, to: 2 },
    },
    alpha: {
      summary:
        "The share of an arm's distance from its level that is left after a batch. Learned for each arm by default.",
      default: undefined,
      min: 0,
      max: 0.9999,
    },
    sigma: {
      summary:
        "The deviation of an arm's change in one batch, as a share of the reward range. Learned for each arm by default.",
      default: undefined,
      min: 0,
      max: 1,
    },
  },
  model: ({ alpha, sigma }) => autoregressiveModel(alpha, sigma),
  explore({ size, arms, mean, deviation }, { c }, into, { isDue }) {
    let leader = 0;
    for (let i = 1; i < size; i++) {
      if (mean[i] > mean[leader] || (mean[i] === mean[leader] && deviation[i] > deviation[leader])) leader = i;
    }
    const bar = mean[leader] + c * deviation[leader];
    const anyDue = arms.some(isDue);
    let triggered = 0;
    let leaders = 0;
    for (let i = 0; i < size; i++) {
      // Those that have not been seen since the restart go first. Squaring favours the likeliest of the others.
      into[i] = anyDue ? Number(isDue(arms[i])) : Math.max(0, mean[i] + c * deviation[i] - bar) ** 2;
      triggered += into[i];
      if (mean[i] === mean[leader]) leaders++;
    }
    const exploring = triggered > 0 ? 0.5 : 0;
    for (let i = 0; i < size; i++) {
      into[i] =
        (exploring && (exploring * into[i]) / triggered) + (mean[i] === mean[leader] ? (1 - exploring) / leaders : 0);
    }
  },
};
