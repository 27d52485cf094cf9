// Faults reported against other bandit systems that need a particular policy. suite.test.ts has those that concern all.
import { expect, test } from "vitest";
import { sum } from "../../src/core/maths.ts";
import { Random } from "../../src/core/random.ts";
import { Bandit, type Features, type ScenarioInput } from "../../src/index.ts";
import { builtInWorld, compare, type WorldMaker } from "../../src/simulate/index.ts";
import { numberedArms, times } from "../../src/simulate/world.ts";
import { Rig } from "../learning/rig.ts";

function train(
  bandit: Bandit,
  batches: number,
  seed: number,
  visit: (random: Random) => [Features, (arm: string) => number],
) {
  const random = new Random(seed);
  return times(batches, () => {
    const feedback = times(100, () => {
      const [context, rate] = visit(random);
      const decision = bandit.decide({ context });
      return { decision, reward: Number(random.uniform() < rate(decision.choices[0].arm)) };
    });
    bandit.learn(feedback);
    return feedback.map(({ decision }) => decision.choices[0]);
  }).flat();
}

const favourite = (bandit: Bandit, context?: Features) => bandit.decide({ context, ranking: true }).ranking?.[0].arm;

test.each(["auto", "linucb", "logistic"])("%s keeps apart two values whose hashes are the same", (name) => {
  // These collide under 32-bit FNV-1a, the project's own hash.
  const [first, second] = ["costarring", "liquid"];
  const bandit = new Bandit({ arms: [{ id: first }, { id: second }], policy: { name } }, { seed: 1 });
  train(bandit, 20, 1, (random) => {
    const word = random.below(2) ? first : second;
    return [{ word }, (arm) => (arm === word ? 0.6 : 0.2)];
  });
  expect([favourite(bandit, { word: first }), favourite(bandit, { word: second })]).toEqual([first, second]);
});

test.each(["auto", "linucb", "semi-parametric"])(
  "%s keeps both prices when the context and the arms have one",
  (name) => {
    const arms = [1, 2, 8, 9].map((price) => ({ id: `${price}`, features: { price } }));
    const bandit = new Bandit({ arms, policy: { name } }, { seed: 1 });
    train(bandit, 30, 1, (random) => {
      const price = 10 * random.uniform();
      return [{ price }, (arm) => 0.4 + ((price - 5) * (Number(arm) - 5)) / 60];
    });
    expect(Number(favourite(bandit, { price: 1 }))).toBeLessThan(5);
    expect(Number(favourite(bandit, { price: 9 }))).toBeGreaterThan(5);
  },
);

test.each<ScenarioInput["policy"]>([
  {
    name: "auto",
    machine: "exp4",
    candidates: [{ name: "ucb1", c: [0.1, 0.3] }, { name: "exp3", gamma: 0.007 }, { name: "linucb" }],
  },
  { name: "coarse-to-fine", rank: 1, ridge: 7, alpha: 0.3 },
  { name: "ar2", alpha: 0.97, c: 2 },
])("a restart at step 5,000 changes nothing under $name with other than default settings", (policy) => {
  const bandit = new Bandit({ arms: numberedArms(4), policy }, { seed: 1 });
  const visit = (random: Random): [Features, (arm: string) => number] => {
    const segment = `arm${random.below(4)}`;
    return [{ segment, amount: random.normal() }, (arm) => (arm === segment ? 0.3 : 0.1)];
  };
  train(bandit, 50, 1, visit);
  expect(train(Bandit.load(bandit.save()), 40, 2, visit)).toEqual(train(bandit, 40, 2, visit));
});

test("the default policy recovers soon after the best arm changes", () => {
  const bandit = new Bandit({ arms: numberedArms(3) }, { seed: 1 });
  const favouring = (best: string) => (): [Features, (arm: string) => number] => [
    {},
    (arm) => (arm === best ? 0.2 : 0.1),
  ];
  train(bandit, 200, 1, favouring("arm0"));
  const after = train(bandit, 80, 2, favouring("arm2")).slice(-1_000);
  expect(after.filter(({ arm }) => arm === "arm2").length).toBeGreaterThan(800);
});

test("epsilon-greedy explores a slate slot by slot", () => {
  const arms = numberedArms(50).map(({ id }, i) => ({ id, prior: { rate: 0.9 - i / 100, weight: 100 } }));
  const bandit = new Bandit({ arms, policy: { name: "epsilon-greedy", epsilon: 0.1 } }, { seed: 1 });
  const explored = times(
    2_000,
    () => bandit.decide({ count: 10 }).choices.filter(({ probability }) => probability < 0.5).length,
  );
  // Exploring whole slates would leave nine in ten untouched; slot by slot, about 0.9¹⁰ are.
  expect(explored.filter((slots) => slots === 0).length / 2_000).toBeCloseTo(0.9 ** 10, 1);
});

test.each(["covers", "switching", "wandering"] as const)(
  "on %s, the default is near the best fixed rate of forgetting",
  async (name) => {
    const fixed = [0, 6_000, 25_000, 100_000].map((memory) => ({ name: "drifting-thompson", memory }));
    const { results } = await compare({ world: builtInWorld(name, 45_000), policies: ["auto", ...fixed], runs: 4 });
    const [auto, ...others] = results.map(({ regret }) => regret.mean);
    expect(auto).toBeLessThan(1.35 * Math.min(...others) + 30);
  },
);

test("a leader stays ahead when all rates fall while it has the traffic", async () => {
  const world: WorldMaker = () => ({
    arms: numberedArms(2),
    rounds: 60_000,
    visit: (round) => ({ means: round < 20_000 ? [0.1, 0.08] : [0.02, 0.016] }),
  });
  const { results } = await compare({ world, policies: ["auto"], runs: 6 });
  const { curve } = results[0];
  // Showing the worse arm for all of the last two thirds would cost 160.
  expect(curve[99].mean - curve[33].mean).toBeLessThan(50);
});

test("network does not overrate the few visitors who click often where clicks are rare", () => {
  const estimates = [1, 2, 3, 4].map((seed) => {
    const rig = new Rig(2, "network", { seed });
    const visit = (i) => {
      const keen = rig.random.uniform() < 0.02;
      const context = { segment: keen ? "keen" : `other${rig.random.below(4)}` };
      return rig.decide(context, () => rig.click(keen ? 0.5 : 0.005), [rig.entries[i % 2]]);
    };
    for (let batch = 0; batch < 160; batch++) rig.learner.learn(times(250, visit));
    return rig.means({ segment: "keen" });
  });
  const mean = sum(estimates.flat()) / 8;
  expect(mean).toBeGreaterThan(0.3);
  expect(mean).toBeLessThan(0.58);
});
