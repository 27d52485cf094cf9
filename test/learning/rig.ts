import { Learner } from "../../src/core/learner.ts";
import { parsePolicy } from "../../src/core/policies/registry.ts";
import { Random } from "../../src/core/random.ts";
import { catalogueOf, withArms } from "../../src/core/revision.ts";
import { draw } from "../../src/core/sampler.ts";

export const CLICKS = { min: 0, max: 1, open: false };

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A learner with the least that drives it. `arms` are arms, ids or a count. */
export class Rig {
  constructor(arms, policy, { range = CLICKS, seed = 1 } = {}) {
    const list = typeof arms === "number" ? times(arms, (i) => `arm${i}`) : arms;
    const catalogue = catalogueOf(list.map((arm) => (typeof arm === "string" ? { id: arm } : arm)));
    this.setup = { policy: parsePolicy(typeof policy === "string" ? { name: policy } : policy), range, catalogue };
    this.learner = new Learner(this.setup, seed);
    this.random = new Random(seed);
  }

  get entries() {
    return this.setup.catalogue.entries;
  }

  configure(change) {
    this.setup = { ...this.setup, ...change };
    this.learner.configure(this.setup);
  }

  setArms(arms) {
    this.configure({ catalogue: withArms(this.setup.catalogue, arms) });
  }

  chances(context, arms = this.entries, scorer = this.learner.scorer()) {
    scorer.setContext(context);
    return [...scorer.probabilities(arms, 0).subarray(0, arms.length)];
  }

  means(context, arms = this.entries) {
    const scorer = this.learner.scorer();
    scorer.setContext(context);
    return scorer.estimates(arms).map(({ mean }) => mean);
  }

  click(rate) {
    return Number(this.random.uniform() < rate);
  }

  /** Decides once, and returns the observation. `earn(index, context)` gives the reward. */
  decide(context, earn, arms = this.entries) {
    const chances = this.chances(context, arms);
    const index = draw(arms, chances, 0, undefined, this.random);
    const [chosen, probability, reward] = [arms[index], chances[index], earn(index, context)];
    return { context, chosen, eligible: () => arms, slot: 0, probability, weight: 1, reward, taught: 0 };
  }

  /** Plays clicks whose chances are `rates(context)`, and returns the regret per round. */
  play(rounds, rates, { contextOf = () => undefined, batch = 100 } = {}) {
    let regret = 0;
    const earn = (index, context) => {
      const all = typeof rates === "function" ? rates(context) : rates;
      regret += Math.max(...all) - all[index];
      return this.click(all[index]);
    };
    for (let played = 0; played < rounds; played += batch) {
      this.learner.learn(times(batch, () => this.decide(contextOf(this.random), earn)));
    }
    return regret / rounds;
  }

  /** Each candidate's weight under the auto-pilot. */
  weights() {
    return Object.fromEntries(this.learner.report().auto.tree.options.map(({ label, weight }) => [label, weight]));
  }
}

/** Two numbers, and a rate for two arms that depends on whether their signs agree: nothing a regression can see. */
export const xor = {
  contextOf: (random) => ({ a: random.normal(), b: random.normal() }),
  rates: ({ a, b }) => (a * b > 0 ? [0.6, 0.1] : [0.1, 0.6]),
};

export const byDevice = {
  contextOf: (random) => ({ device: ["phone", "desk"][random.below(2)], noise: random.normal() }),
  rates: ({ device }) => (device === "phone" ? [0.3, 0.1, 0.1] : [0.1, 0.1, 0.3]),
};
