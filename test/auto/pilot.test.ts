import { describe, expect, test } from "vitest";
import { sum } from "../../src/core/maths.ts";
import { countsModel } from "../../src/core/models/counts.ts";
import { MANY_ARMS } from "../../src/core/policies/drift.ts";
import { parsePolicy, registerPolicy } from "../../src/core/policies/registry.ts";
import { byDevice, Rig, times, xor } from "../learning/rig.ts";

const meanOver = (seeds, measure) => sum(times(seeds, measure)) / seeds;
const option = (machine, label) => machine.options.find((each) => each.label === label);

test("is the default, and spreads decisions evenly until it has rewards", () => {
  expect(parsePolicy(undefined)).toEqual({ name: "auto" });
  for (const chance of new Rig(10).chances()) expect(chance).toBeCloseTo(0.1, 12);
});

test("the lead passes from simple to rich as the world asks, and rested candidates come back", () => {
  const rig = new Rig(2);
  const status = (label) => option(rig.learner.report().auto.tree, label).status;
  rig.play(500, [0.3, 0.2]);
  expect(rig.learner.report().leader).toMatch(/^(drifting-)?thompson/);
  rig.play(2300, [0.3, 0.2], xor);
  expect([status("network"), status("forest")]).toEqual(["resting", "resting"]);
  const bySign = ({ a }) => [0.3 + 0.2 * Math.tanh(a), 0.3 - 0.2 * Math.tanh(a)];
  rig.play(4000, bySign, xor);
  expect(rig.play(1000, bySign, xor)).toBeLessThan(0.01);
  rig.play(20_000, xor.rates, xor);
  expect(rig.learner.report().leader).toMatch(/^(network|forest)/);
  expect(rig.play(1000, xor.rates, xor)).toBeLessThan(0.06);
});

test("rules prune candidates that need a context until there is one", () => {
  const rig = new Rig(3);
  rig.play(1000, [0.1, 0.1, 0.1]);
  expect(option(rig.learner.report().auto.tree, "linear-thompson")).toMatchObject({ status: "pruned", weight: 0 });
  rig.play(4000, byDevice.rates, byDevice);
  expect(rig.play(1000, byDevice.rates, byDevice)).toBeLessThan(0.02);
});

describe("when the best arm changes", () => {
  test.each([
    ["the leader falls", [0.04, 0.08, 0.05], 0.002],
    ["only another arm rises", [0.1, 0.2, 0.05], 0.04],
  ])("it recovers if %s", (_, after, most) => {
    const late = meanOver(8, (seed) => {
      const rig = new Rig(3, "auto", { seed });
      rig.play(10_000, [0.1, 0.05, 0.05]);
      rig.play(12_000, after);
      return rig.play(2000, after);
    });
    expect(late).toBeLessThan(most);
  });

  test("but not when all rates fall together", () => {
    const late = meanOver(8, (seed) => {
      const rig = new Rig(2, "auto", { seed });
      rig.play(20_000, [0.1, 0.08]);
      rig.play(5000, [0.02, 0.016]);
      return rig.play(5000, [0.02, 0.016]) / 0.004;
    });
    expect(late).toBeLessThan(0.3);
  });

  test("it returns to the best arm after an outage of its rewards", () => {
    const late = meanOver(8, (seed) => {
      const rig = new Rig(3, "auto", { seed });
      rig.play(10_000, [0.1, 0.05, 0.05]);
      rig.play(500, [0, 0.05, 0.05]);
      rig.play(25_000, [0.1, 0.05, 0.05]);
      return rig.play(2000, [0.1, 0.05, 0.05]);
    });
    expect(late).toBeLessThan(0.01);
  });

  test("it keeps to the context where one arm is always right", () => {
    const rig = new Rig(2);
    const rates = ({ device }) => (device === "phone" ? [1, 0] : [0, 1]);
    rig.play(1000, rates, byDevice);
    expect(rig.play(25_000, rates, byDevice)).toBeLessThan(0.001);
  });
});

test("a greedy path does not win by living off the others' exploration", () => {
  const policy = { name: "auto", candidates: [{ name: "thompson", width: [0.3], optimism: [0, 0.9] }] };
  const greedy = meanOver(10, (seed) => {
    const rig = new Rig(10, policy, { seed });
    rig.play(
      6000,
      times(10, (i) => 0.05 + i / 200),
    );
    return option(rig.learner.report().auto.tree.options[0].next, "0").weight;
  });
  expect(greedy).toBeLessThan(0.55);
});

describe.each(["evidence", "exp4"])("the %s machine", (machine) => {
  test("drops a candidate that wastes traffic", () => {
    const rig = new Rig(4, { name: "auto", machine, candidates: ["uniform", "thompson"] });
    rig.play(6000, [0.1, 0.1, 0.4, 0.1]);
    expect(rig.weights().thompson).toBeGreaterThan(0.9);
  });

  test("moves a continuous parameter towards what earns more", () => {
    const rig = new Rig(8, {
      name: "auto",
      machine,
      candidates: [{ name: "squarecb", gamma: { from: 0.01, to: 10 } }],
    });
    rig.play(6000, (context) => [...byDevice.rates(context), 0, 0, 0, 0, 0], byDevice);
    const { decides, options } = rig.learner.report().auto.tree.options[0].next;
    expect(decides).toBe("gamma");
    expect(sum(options.filter(({ label }) => Number(label) > 0.5).map(({ weight }) => weight))).toBeGreaterThan(0.85);
  });
});

describe("with a policy of the owner's", () => {
  const always = (name, index) => ({
    name,
    summary: "Always one arm.",
    parameters: {},
    model: () => countsModel(2),
    explore: ({ size }, _, into) => into.fill(0, 0, size).fill(1, index, index + 1),
  });
  registerPolicy(always("always-first", 0));
  registerPolicy(always("always-second", 1));

  test("the probability is that of the whole mixture, and a choice names the path that made it", () => {
    const rig = new Rig(2, { name: "auto", candidates: ["always-first", "always-second", "uniform"] });
    rig.play(100, [0.5, 0.5]);
    const weights = rig.weights();
    expect(rig.chances()[0]).toBeCloseTo(weights["always-first"] + weights.uniform / 2, 3);
    const paths = new Set(times(50, (i) => rig.learner.scorer().path(0, i / 50)));
    expect(paths).toEqual(new Set(["always-first", "uniform"]));
  });

  test("it can be added to the usual candidates", () => {
    const rig = new Rig(2, { name: "auto", add: ["always-first"] });
    rig.play(3000, [0.1, 0.4]);
    expect(rig.weights()["always-first"]).toBeLessThan(0.01);
  });

  test("a taken name is refused", () => {
    expect(() => registerPolicy(always("thompson", 0))).toThrow(/taken/);
  });
});

test("the report is plain JSON, with a bounded history, and says when it has converged", () => {
  const rig = new Rig(3);
  rig.play(200, byDevice.rates, byDevice);
  expect(rig.learner.report().auto.converged).toBe(false);
  rig.play(15_000, byDevice.rates, byDevice);
  const { auto, leader } = rig.learner.report();
  expect(JSON.parse(JSON.stringify(auto))).toEqual(auto);
  expect(leader).toMatch(/^linear-thompson/);
  expect(auto.tree.converged).toBe(true);
  expect(auto.history.points.length).toBeLessThan(100);
  for (const { weights } of auto.history.points) expect(sum(weights)).toBeCloseTo(1, 2);
});

test.each([
  ["auto", /^policy must be an object with a name/],
  [{ name: "tompson" }, /^policy\.name "tompson" is not a known policy; use auto, /],
  [{ name: "thompson", alpha: 1 }, /^policy\.alpha is not a known field/],
  [{ name: "thompson", width: -1 }, /^policy\.width must be/],
  [{ name: "auto", candidates: [] }, /^policy\.candidates must have a length/],
  [{ name: "auto", add: ["auto"] }, /^policy\.add\[0\] cannot be "auto"/],
  [{ name: "auto", candidates: ["uniform", "nope"] }, /^policy\.candidates\[1\]\.name "nope"/],
  [{ name: "auto", candidates: [{ name: "thompson", width: [1, "wide"] }] }, /^policy\.candidates\[0\]\.width\[1\]/],
  [{ name: "auto", candidates: [{ name: "thompson", width: { from: 0, to: 1 } }] }, /0 < from < to/],
  [
    { name: "auto", candidates: [{ name: "drifting-thompson", width: times(12, (i) => i / 12) }] },
    /more than 400 paths/,
  ],
])("refuses %j", (policy, message) => {
  expect(() => parsePolicy(policy)).toThrow(message);
});

test("with many arms, isolates are sent one model only", () => {
  const sent = (arms) => new Rig(arms).learner.publish().models.length;
  expect(sent(MANY_ARMS)).toBeGreaterThan(1);
  expect(sent(MANY_ARMS + 1)).toBe(1);
});
