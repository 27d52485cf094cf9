import { exponentialChances } from "../explorers/exponential.ts";
import { countsModel } from "../models/counts.ts";
import { rewardVariance } from "../models/rewards.ts";
import type { Policy } from "./policy.ts";

/** Boltzmann exploration. Unlike ε-greedy, it spends more on near rivals than on hopeless arms. */
export const softmax: Policy<{ temperature: number | undefined }> = {
  name: "softmax",
  summary: "Shows arms more often the higher their means. Ignores context.",
  parameters: {
    temperature: {
      summary:
        "The lead, as a share of the reward range, that makes an arm e times as likely. By default it cools as data grows.",
      default: undefined,
      min: 1e-9,
      max: 100,
    },
  },
  model: () => countsModel(2),
  explore({ size, mean, count, rewards }, { temperature }, into) {
    let observations = 0;
    let top = 0;
    for (let i = 0; i < size; i++) {
      observations += count[i];
      if (count[i] > 0) top = Math.max(top, mean[i]);
    }
    // An untried arm's mean is only a guess, which must not take over a batch.
    for (let i = 0; i < size; i++) into[i] = count[i] > 0 ? mean[i] : top;
    // The standard error that each mean would have under even shares.
    const cooled = Math.sqrt(rewardVariance(rewards) / (1 + observations / size));
    exponentialChances(into, size, 1 / (temperature ?? cooled), into);
  },
};
