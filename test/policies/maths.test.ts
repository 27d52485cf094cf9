import { describe, expect, test } from "vitest";
import { upperBoundChances } from "../../src/core/explorers/upper-bound.ts";
import { addPair, fitDynamics, PAIR_SUMS } from "../../src/core/models/autoregressive/lag-fit.ts";
import { ftrlStep } from "../../src/core/models/ftrl.ts";
import { Regressors } from "../../src/core/models/regressors.ts";
import { extend, gainAt, newCovariance, release, tighten, varianceAt } from "../../src/core/models/ridge/covariance.ts";
import { topDirections } from "../../src/core/models/ridge/subspace.ts";
import { Random } from "../../src/core/random.ts";
import { Bandit, type Features, type ScenarioInput } from "../../src/index.ts";
import { times } from "../../src/simulate/world.ts";

const dot = (a: ArrayLike<number>, b: number[]) => b.reduce((sum, value, i) => sum + value * a[i], 0);

/** A⁻¹b by Gauss–Jordan elimination. */
function solve(matrix: number[][], b: number[]): number[] {
  const rows = matrix.map((row, i) => [...row, b[i]]);
  rows.forEach((pivot, p) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[p] / pivot[p];
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  });
  return rows.map((row, i) => row[b.length] / row[i]);
}

function taught(scenario: Omit<ScenarioInput, "arms">, batches: [arm: string, reward: number, context?: Features][][]) {
  const bandit = new Bandit({ arms: [{ id: "a" }, { id: "b" }], ...scenario }, { seed: 1 });
  for (const batch of batches) {
    bandit.learn(
      batch.map(([arm, reward, context]) => ({ decision: bandit.decide({ eligible: [arm], context }), reward })),
    );
  }
  return bandit;
}

const chanceOf = (bandit: Bandit, id: string) =>
  bandit.decide({ ranking: true }).ranking?.find(({ arm }) => arm === id)?.probability;
const clicks = (arm: string, won: number, all: number) => times(all, (i): [string, number] => [arm, Number(i < won)]);

test("a batch is spread as one-by-one UCB would spread it", () => {
  const [mean, count] = [
    [0.5, 0.49, 0.45, 0.1],
    [9000, 5000, 500, 200],
  ];
  const pulls = [0, 0, 0, 0];
  const batch = 4 + 0.05 * 14_700;
  for (let round = 0; round < batch; round++) {
    const bounds = mean.map((each, i) => each + 2 / Math.sqrt(count[i] + pulls[i]));
    pulls[bounds.indexOf(Math.max(...bounds))]++;
  }
  const into = new Float64Array(4);
  upperBoundChances({ size: 4, mean: Float64Array.from(mean), count: Float64Array.from(count) }, 2, into);
  expect([...into]).toEqual(pulls.map((each) => expect.closeTo(each / batch, 2)));
  expect(Math.max(...into)).toBeLessThan(0.9);
});

describe("chances follow the textbook's formula", () => {
  const history = [[...clicks("a", 60, 100), ...clicks("b", 40, 100)]];

  test("epsilon-greedy", () => {
    expect(chanceOf(taught({ policy: { name: "epsilon-greedy", epsilon: 0.2 } }, history), "b")).toBeCloseTo(0.1, 9);
  });

  test("softmax", () => {
    const expected = 1 / (1 + Math.exp((61 / 102 - 41 / 102) / 0.1));
    expect(chanceOf(taught({ policy: { name: "softmax", temperature: 0.1 } }, history), "b")).toBeCloseTo(expected, 6);
  });

  test("exp3", () => {
    const weights = [60, 40].map((gain) => Math.exp((0.1 * gain) / 2));
    const expected = (0.9 * weights[1]) / (weights[0] + weights[1]) + 0.05;
    expect(chanceOf(taught({ policy: { name: "exp3", gamma: 0.1 } }, history), "b")).toBeCloseTo(expected, 6);
  });

  test("explore-then-commit explores evenly, then stays with its winner", () => {
    const policy = { name: "explore-then-commit", trials: 100 };
    expect(chanceOf(taught({ policy }, [[...clicks("a", 99, 99), ...clicks("b", 0, 100)]]), "a")).toBe(0.5);
    expect(chanceOf(taught({ policy }, [...history, clicks("a", 0, 200)]), "a")).toBe(1);
  });
});

describe("a covariance", () => {
  const random = new Random(1);
  const rows = times(30, () => [1, ...times(4, () => (random.below(3) ? random.normal() : 0))]);
  const regressors = (row: number[]) => {
    const x = new Regressors();
    const columns = [3, 0, 2, 1].filter((column) => row[column + 1] !== 0);
    x.set({ columns, values: columns.map((column) => row[column + 1]) });
    return x;
  };
  function fitted(width: number) {
    const covariance = newCovariance(width, 0.5, 0.5);
    const gain = new Float64Array(5);
    for (const x of rows.map(regressors)) {
      extend(covariance, x.span);
      gainAt(covariance, x, gain);
      tighten(covariance, gain, 1 / (1 + varianceAt(covariance, x)));
    }
    return covariance;
  }
  const probe = [1, 0.3, -1, 2, 0.5];
  const gram = times(5, (i) => times(5, (j) => rows.reduce((sum, row) => sum + row[i] * row[j], i === j ? 2 : 0)));

  test("is the inverse of λI + Σxxᵀ", () => {
    expect(varianceAt(fitted(5), regressors(probe))).toBeCloseTo(dot(solve(gram, probe), probe), 10);
  });

  test("is close to it when some inputs are only on the diagonal", () => {
    expect(varianceAt(fitted(3), regressors(probe)) / dot(solve(gram, probe), probe)).toBeCloseTo(1, 0);
  });

  test("gives a released input its prior again", () => {
    const covariance = fitted(5);
    const without = varianceAt(covariance, regressors(probe.with(3, 0)));
    release(covariance, 3);
    expect(varianceAt(covariance, regressors(probe))).toBeCloseTo(without + 4 * 0.5, 10);
  });
});

test("linucb's predictions are those of ridge regression", () => {
  const random = new Random(1);
  const data = times(60, (i) => ({
    x: [1, i % 2, 1 - (i % 2), Number(i % 3 === 0), Number(i % 3 > 0)],
    reward: Number(random.uniform() < 0.2 + 0.6 * (i % 2)),
  }));
  const contextOf = (x: number[]) => ({ device: x[1] ? "phone" : "desk", plan: x[3] ? "free" : "paid" });
  const bandit = taught({ policy: { name: "linucb", ridge: 1 } }, [
    data.map(({ x, reward }) => ["a", reward, contextOf(x)]),
  ]);
  const base = bandit.estimates()[1].mean;
  const gram = times(5, (i) => times(5, (j) => data.reduce((sum, { x }) => sum + x[i] * x[j], Number(i === j))));
  const theta = solve(
    gram,
    times(5, (i) => data.reduce((sum, { x, reward }) => sum + x[i] * (reward - base), 0)),
  );
  for (const { x } of data.slice(0, 6))
    expect(bandit.estimates(contextOf(x))[0].mean).toBeCloseTo(base + dot(theta, x), 6);
});

test("doubly robust updates fit an arm to all visitors, not to those it was shown to", () => {
  // The arm earns 0.8 or 0.2 by something that the model cannot see, and is mostly shown where it earns 0.8.
  const random = new Random(1);
  const [robust, plain] = ["linear-epsilon-greedy", "linucb"].map((name) => taught({ policy: { name } }, []));
  const template = robust.decide();
  const feedback = times(20_000, () => {
    const good = random.below(2) === 0;
    const chance = good ? 0.9 : 0.1;
    const shown = random.uniform() < chance;
    const choices = [{ arm: shown ? "a" : "b", probability: shown ? chance : 1 - chance, path: "" }];
    return {
      decision: { ...template, choices },
      reward: Number(random.uniform() < (shown ? (good ? 0.8 : 0.2) : 0.3)),
    };
  });
  for (const bandit of [robust, plain]) bandit.learn(feedback);
  expect(robust.estimates()[0].mean).toBeCloseTo(0.5, 1);
  expect(plain.estimates()[0].mean).toBeCloseTo(0.74, 1);
});

test("an FTRL weight minimises the paper's objective", () => {
  const unit = { weights: new Float64Array(2), z: new Float64Array(2), n: new Float64Array(2) };
  const past: { gradient: number; sigma: number; weight: number }[] = [];
  let squares = 0;
  for (const gradient of [0.4, -0.1, 0.9, 0.7, 0.3]) {
    past.push({
      gradient,
      sigma: (Math.sqrt(squares + gradient ** 2) - Math.sqrt(squares)) / 0.5,
      weight: unit.weights[1],
    });
    squares += gradient ** 2;
    ftrlStep(unit, 1, gradient, { rate: 0.5, l1: 1 });
    if (past.length === 2) expect(Math.abs(unit.weights[1])).toBe(0);
  }
  // β / α + λ₂ is 3.
  const objective = (w: number) =>
    past.reduce(
      (sum, { gradient, sigma, weight }) => sum + gradient * w + (sigma / 2) * (w - weight) ** 2,
      Math.abs(w) + 1.5 * w * w,
    );
  const best = times(4001, (i) => i / 2000 - 1).reduce((a, b) => (objective(b) < objective(a) ? b : a));
  expect(unit.weights[1]).toBeCloseTo(best, 3);
});

test("the top singular vectors are found in order, and no more than there are", () => {
  const rows = [
    [3, 4, 0],
    [-6, -8, 0],
    [0, 0, 2],
  ].map((row) => Float64Array.from(row));
  expect(topDirections(rows, 3, 3, new Random(1)).map((direction) => [...direction].map(Math.abs))).toEqual(
    [
      [0.6, 0.8, 0],
      [0, 0, 1],
    ].map((row) => row.map((value) => expect.closeTo(value, 6))),
  );
});

describe("ar2", () => {
  test.each([0, 0.05])("learns α and σ through sampling noise of deviation %d", (noise) => {
    const random = new Random(1);
    const sums = new Float64Array(PAIR_SUMS);
    let [state, seen] = [0, 0];
    for (let round = 0; round < 5_000; round++) {
      state = 0.7 * state + 0.1 * random.normal();
      const next = state + noise * random.normal();
      addPair(sums, 0, seen, next, noise ** 2, noise ** 2);
      seen = next;
    }
    const { alpha, shock } = fitDynamics(sums, 0, sums, 0.02, {});
    expect(alpha).toBeCloseTo(0.7, 1);
    expect(Math.sqrt(shock)).toBeCloseTo(0.1, 2);
  });

  test("lets an unseen arm fall back by α a round, until it is triggered and gets half the batch", () => {
    const scenario = { policy: { name: "ar2", alpha: 0.8, sigma: 0.05 }, reward: { min: -1, max: 1 } };
    const start = times(200, (i): [string, number][] => [[i % 2 ? "a" : "b", 0]]);
    const after = (rounds: number) =>
      taught(scenario, [...start, [["b", -0.3]], ...times(rounds, (): [string, number][] => [["a", 0.05]])]);
    const [one, two, three] = [1, 2, 3].map((rounds) => after(rounds).estimates()[1].mean);
    expect(one).toBeCloseTo(-0.3 * 0.8 ** 2, 1);
    expect((three - two) / (two - one)).toBeCloseTo(0.8, 6);
    expect([chanceOf(after(1), "b"), chanceOf(after(12), "b")]).toEqual([0, 0.5]);
  });
});
