import type { Entry } from "../catalogue.ts";
import { exponentialChances } from "../explorers/exponential.ts";
import { mixUniform } from "../explorers/greedy.ts";
import { type ArmTable, newArmTable, readAt, writeAt } from "../models/arm-table.ts";
import { countsModel } from "../models/counts.ts";
import type { Model, ModelRecipe } from "../models/model.ts";
import { rewardVariance } from "../models/rewards.ts";
import type { Policy } from "./policy.ts";

/** Another policy's choice may have had almost no chance; one such reward must not settle everything. */
const LEAST_PROBABILITY = 1e-4;
const [COUNT, SUM] = [0, 1];

interface Gains extends Model {
  /** An unbiased estimate of what always showing this arm would have earned, beyond the mean reward. */
  gainOf(arm: Entry): number;
  /** The count and sum of the arm's own rewards. */
  readonly counts: ArmTable;
}

const gainsModel: ModelRecipe<{ counts: ArmTable; gains: ArmTable }, Gains> = {
  key: "gains",
  takesTotals: true,
  start: () => ({ counts: countsModel(0).start(), gains: newArmTable(1) }),
  open({ counts, gains }, world) {
    const means = countsModel(0).open(counts, world);
    return {
      counts,
      estimate: means.estimate,
      gainOf: (arm) => gains.values[readAt(gains, arm)],
      learn(examples, lesson) {
        means.learn(examples, lesson);
        for (const { arm, weight, reward, probability } of examples) {
          const at = writeAt(gains, arm);
          gains.values[at] += (reward - weight * world.rewards.mean) / Math.max(probability, LEAST_PROBABILITY);
        }
      },
    };
  },
};

/**
 * EXP3 (Auer, Cesa-Bianchi, Freund and Schapire 2002) nears the best single arm whatever the rewards do. We measure gains
 * from the mean reward, which changes no expected difference and lets a new arm start level with the rest.
 */
export const exp3: Policy<{ gamma: number | undefined }, Gains> = {
  name: "exp3",
  summary: "Exponential weights, which assume nothing about how rewards arise. Ignores context.",
  parameters: {
    gamma: {
      summary: "The share of uniform choice; the learning rate is gamma / arms. By default both fall as data grows.",
      default: undefined,
      min: 1e-6,
      max: 1,
      search: { from: 0.005, to: 0.2 },
    },
  },
  model: () => gainsModel,
  explore({ size, arms, mean, count, rewards }, { gamma }, into, { counts, gainOf }) {
    let rounds = 1;
    for (let i = 0; i < size; i++) {
      const at = readAt(counts, arms[i]);
      // An arm's prior counts as that many observations under uniform choice.
      const imagined = count[i] - counts.values[at + COUNT];
      const priorGain = imagined > 0.5 ? count[i] * mean[i] - counts.values[at + SUM] - imagined * rewards.mean : 0;
      into[i] = gainOf(arms[i]) + size * priorGain;
      rounds += count[i];
    }
    const share = gamma ?? Math.min(1, Math.sqrt((size * Math.log(size)) / ((Math.E - 1) * rounds)));
    const rate = gamma === undefined ? share / (size * Math.sqrt(rewardVariance(rewards))) : gamma / size;
    exponentialChances(into, size, rate, into);
    mixUniform(into, size, share);
  },
};
