import { describe, expect, test } from "vitest";
import { pack, unpack } from "../../src/core/codec.ts";
import { Learner } from "../../src/core/learner.ts";
import { SEATS } from "../../src/core/models/sizes.ts";
import { parsePolicy } from "../../src/core/policies/registry.ts";
import { loadScorer } from "../../src/core/published.ts";
import { byDevice, Rig, times, xor } from "./rig.ts";

const CONTEXTUAL = ["linear-thompson", "squarecb", "network", "forest", "auto"];
const LEARNING = ["thompson", "drifting-thompson", ...CONTEXTUAL];
const PHONE = { device: "phone", noise: 0.5 };

describe.each(LEARNING)("%s", (policy) => {
  test("decides the same from a snapshot, and continues exactly from saved bytes", () => {
    const rig = new Rig(3, policy);
    rig.play(1500, byDevice.rates, byDevice);
    expect(
      rig.chances(PHONE, rig.entries, loadScorer(unpack(pack(rig.learner.publish())), rig.setup.catalogue)),
    ).toEqual(rig.chances(PHONE));
    const copy = Learner.load(rig.learner.save().slice(), rig.setup);
    for (let round = 0; round < 30; round++) {
      const earn = (arm, context) => rig.click(byDevice.rates(context)[arm]);
      const batch = times(100, () => rig.decide(byDevice.contextOf(rig.random), earn));
      for (const learner of [rig.learner, copy]) learner.learn(batch);
    }
    expect(rig.chances(PHONE, rig.entries, copy.scorer())).toEqual(rig.chances(PHONE));
    expect(copy.report()).toEqual(rig.learner.report());
  });

  test("finds the best arm with no context", () => {
    const rig = new Rig(4, policy);
    rig.play(3000, [0.1, 0.15, 0.4, 0.1]);
    expect(rig.chances()[2]).toBeGreaterThan(0.8);
  });

  test("takes rewards that come before the rest of their weight", () => {
    const rig = new Rig(2, policy);
    let owed = [];
    for (let round = 0; round < 40; round++) {
      const whole = times(100, () => rig.decide(undefined, (arm) => rig.click([0.1, 0.3][arm])));
      const first = whole.map((each) => ({ ...each, weight: 0.25, reward: 0 }));
      const clicks = whole.filter(({ reward }) => reward > 0).map((each) => ({ ...each, weight: 0 }));
      rig.learner.learn([...clicks, ...first, ...owed]);
      owed = whole.map((each) => ({ ...each, weight: 0.75, reward: 0, taught: each.reward }));
    }
    expect(rig.chances()[1]).toBeGreaterThan(0.8);
    expect(Math.abs(rig.means()[1] - 0.3)).toBeLessThan(0.08);
  });

  test("learns the scale of purchases that have no maximum, and prefers the larger basket to the likelier one", () => {
    const rig = new Rig(2, policy, { range: { min: 0, max: 1, open: true } });
    const earn = (arm) => rig.click([0.12, 0.06][arm]) * [20, 90][arm] * Math.exp(0.5 * rig.random.normal() - 0.125);
    for (let round = 0; round < 60; round++) rig.learner.learn(times(100, () => rig.decide(undefined, earn)));
    expect(rig.chances()[1]).toBeGreaterThan(0.7);
    expect(Math.abs(rig.means()[1] - 5.4)).toBeLessThan(1.8);
  });

  test("starts from an arm's prior, and lets live data overrule it", () => {
    const rig = new Rig(
      [
        { id: "a", prior: { rate: 0.3, weight: 1e6 } },
        { id: "b", prior: { rate: 0.2, weight: 1e6 } },
      ],
      policy,
    );
    expect(rig.means()[0]).toBeCloseTo(0.3);
    rig.play(8000, [0.1, 0.4]);
    expect(rig.chances()[1]).toBeGreaterThan(0.8);
  });

  test("does not hand a removed arm's record to the arm that takes its row", () => {
    const rig = new Rig(["old", "b", "c"], policy);
    rig.play(1500, [0.9, 0.1, 0.1]);
    rig.setArms([{ id: "new" }, { id: "b" }, { id: "c" }]);
    expect(rig.entries[0].row).toBe(0);
    rig.play(1500, [0.02, 0.1, 0.5]);
    expect(rig.chances()[2]).toBeGreaterThan(0.8);
  });
});

test.each(CONTEXTUAL)("%s takes over from uniform without starting from nothing", (name) => {
  const rig = new Rig(3, "uniform");
  rig.play(3000, byDevice.rates, byDevice);
  rig.configure({ policy: parsePolicy({ name }) });
  expect(rig.play(600, byDevice.rates, byDevice)).toBeLessThan(0.04);
});

test("a new policy also knows what the history has dropped", () => {
  const rig = new Rig(3, "uniform");
  rig.play(3000, [0.1, 0.2, 0.5]);
  rig.learner.learn(times(20_000, () => rig.decide(undefined, () => rig.click(0.1), rig.entries.slice(0, 1))));
  rig.configure({ policy: parsePolicy({ name: "thompson", prior: "learned" }) });
  expect(rig.means()[2]).toBeCloseTo(0.5, 1);
});

test.each(["network", "forest"])("%s learns what a regression cannot", (policy) => {
  const rig = new Rig(2, policy);
  rig.play(3000, xor.rates, xor);
  expect(rig.play(1000, xor.rates, xor)).toBeLessThan(0.08);
});

test("ratings are told apart by their own spread, in any range, and survive a change of range", () => {
  const rig = new Rig(3, "thompson", { range: { min: -1000, max: 1000, open: false } });
  for (let round = 0; round < 6; round++) {
    rig.learner.learn(times(100, () => rig.decide(undefined, (arm) => [500, 502, 499][arm] + 3 * rig.random.normal())));
  }
  rig.configure({ range: { min: 0, max: 600, open: false } });
  expect(rig.chances()[1]).toBeGreaterThan(0.9);
  expect(rig.means()[1]).toBeCloseTo(502, 0);
});

test("a snapshot serves arms that were added after it was made", () => {
  const rig = new Rig(["a", "b"]);
  rig.play(1000, [0.9, 0.5]);
  const snapshot = unpack(pack(rig.learner.publish()));
  rig.setArms([{ id: "c" }, { id: "b" }, { id: "d" }]);
  const chances = rig.chances(undefined, rig.entries, loadScorer(snapshot, rig.setup.catalogue));
  expect(chances[0]).toBe(chances[2]);
  expect(chances[0]).toBeGreaterThan(0.1);
});

test("each item has its own level, and a new one starts from the others", () => {
  const rig = new Rig(times(200, (i) => ({ id: `c${i}`, item: `item${i >> 2}` })));
  const { items } = rig.setup.catalogue;
  for (let round = 0; round < 300; round++) {
    const batch = times(49, (item) =>
      rig.decide(undefined, () => rig.click(item === 0 ? 0.3 : 0.05), items.get(`item${item}`)),
    );
    rig.learner.learn(batch);
  }
  expect(Math.min(...rig.means(undefined, items.get("item0")))).toBeGreaterThan(0.15);
  expect(rig.means(undefined, items.get("item49"))[0]).toBeCloseTo(0.055, 1);
});

test("with more arms than seats, the arms that are shown most get weights for the context", () => {
  const rig = new Rig(SEATS + 200, "linear-thompson");
  const earn = (arm, context) => rig.click(byDevice.rates(context)[arm]);
  const once = rig.entries.map((entry) => rig.decide(PHONE, () => rig.click(0.1), [entry]));
  rig.learner.learn(once);
  const late = rig.entries.slice(-3);
  for (let round = 0; round < 80; round++) {
    rig.learner.learn(times(100, () => rig.decide(byDevice.contextOf(rig.random), earn, late)));
  }
  expect(rig.chances(PHONE, late)[0]).toBeGreaterThan(0.9);
  expect(rig.chances({ device: "desk" }, late)[2]).toBeGreaterThan(0.9);
});

test("a slot's effect is not taken for the quality of the arm that mostly had it", () => {
  const rig = new Rig(["first", "second"], "thompson");
  const shown = (arm, slot) => ({
    ...rig.decide(undefined, () => rig.click([0.2, 0.3][arm] * [1, 0.3][slot])),
    chosen: rig.entries[arm],
    slot,
  });
  for (let round = 0; round < 60; round++) {
    rig.learner.learn(times(50, (i) => (i % 10 ? [shown(0, 0), shown(1, 1)] : [shown(1, 0), shown(0, 1)])).flat());
  }
  const [first, second] = rig.means();
  expect(first).toBeCloseTo(0.2, 1);
  expect(second).toBeCloseTo(0.3, 1);
});
