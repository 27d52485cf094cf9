import { expect, test } from "vitest";
import { logGamma, sigmoid, sum } from "../../src/core/maths.ts";
import { logisticUpdate } from "../../src/core/models/linear/weight.ts";
import { fitSpread } from "../../src/core/models/rates/population.ts";
import { Random } from "../../src/core/random.ts";
import { Rig, times } from "./rig.ts";

test("logGamma gives factorials and the root of pi", () => {
  expect(Math.exp(logGamma(11))).toBeCloseTo(3_628_800, 2);
  expect(Math.exp(logGamma(0.5))).toBeCloseTo(Math.sqrt(Math.PI), 8);
});

test.each([
  [
    [3, 100],
    [7, 100],
  ],
  [
    [0, 50],
    [20, 500],
  ],
  [
    [45, 50],
    [80, 100],
  ],
])("thompson is close to the exact chance that one Beta posterior beats another (%j, %j)", (...scores) => {
  const grid = times(4000, (i) => (i + 0.5) / 4000);
  const [first, second] = scores.map(([wins, count]) => {
    const density = grid.map((rate) => rate ** wins * (1 - rate) ** (count - wins));
    const total = sum(density);
    return density.map((value) => value / total);
  });
  let [below, exact] = [0, 0];
  first.forEach((mass, i) => {
    exact += mass * (below + second[i] / 2);
    below += second[i];
  });

  const rig = new Rig(2, "thompson");
  const observe = (arm, reward) => ({ ...rig.decide(undefined, () => reward), chosen: rig.entries[arm] });
  rig.learner.learn(scores.flatMap(([wins, count], arm) => times(count, (i) => observe(arm, Number(i < wins)))));
  expect(Math.abs(rig.chances()[0] - exact)).toBeLessThan(0.06);
});

test.each([
  [-3, 0.5, 1, 1],
  [-12, 25, 1, 1],
  [0, 4, 5000, 50],
])("a logistic update finds the mode that a search finds (%d, %d, %d, %d)", (logOdds, variance, weight, reward) => {
  const density = (z) => reward * z - weight * Math.log1p(Math.exp(z)) - (z - logOdds) ** 2 / (2 * variance);
  const mode = times(4000, (i) => i / 100 - 20).reduce((best, z) => (density(z) > density(best) ? z : best));
  const update = {};
  logisticUpdate(logOdds, variance, weight, reward, update);
  expect(logOdds + variance * update.slope).toBeCloseTo(mode, 1);
});

test.each([0.03, 0.5])("how much covers differ is recovered from many small items (%d)", (spread) => {
  const random = new Random(3);
  const items = times(300, () => {
    const level = -3 + 0.7 * random.normal();
    return times(4, () => {
      const rate = 1 / (1 + Math.exp(-level - Math.sqrt(spread) * random.normal()));
      const wins = sum(times(1000, () => Number(random.uniform() < rate)));
      return { wins, losses: 1000 - wins };
    });
  });
  expect(Math.abs(Math.log(fitSpread(items, 0.05, 0.5) / spread))).toBeLessThan(0.3);
});

test("the sigmoid is the logistic function to the last few digits", () => {
  for (let logOdds = -30; logOdds <= 30; logOdds += 0.0137) {
    expect(Math.abs(sigmoid(logOdds) * (1 + Math.exp(-logOdds)) - 1)).toBeLessThan(1e-14);
  }
  expect([sigmoid(-Infinity), sigmoid(Infinity), sigmoid(NaN)]).toEqual([sigmoid(-30), sigmoid(30), NaN]);
});
