import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { catalogueOf, withArms } from "../../src/core/revision.ts";
import { chancesOfBest } from "../../src/insight/belief.ts";
import { Standings } from "../../src/insight/standings.ts";
import { addToPanel, follow, freshPanel } from "../../src/ledger/counts/panel.ts";

const armsOf = (ids) => ids.map((id) => ({ id }));

/** `visit` gives each arm's chance of being shown and of being clicked. */
function study(ids, seed) {
  const random = new Random(seed);
  let catalogue = catalogueOf(armsOf(ids));
  const panel = freshPanel(catalogue);
  let clicks = 0;
  return {
    setArms(next) {
      catalogue = withArms(catalogue, armsOf(next));
      follow(panel, catalogue, 32);
    },
    play(rounds, visit) {
      for (let round = 0; round < rounds; round++) {
        const [shares, rates] = visit(random);
        let left = random.uniform();
        const arm = shares.findLastIndex((_, i) => left >= shares.slice(0, i).reduce((a, b) => a + b, 0));
        left = Number(random.uniform() < rates[arm]);
        clicks += left;
        const observation = { chosen: catalogue.entries[arm], probability: shares[arm], weight: 1, reward: left };
        addToPanel(panel, observation, catalogue.rows, 32);
      }
    },
    standings: () =>
      new Standings(panel, catalogue.entries, { floor: 0, span: 1, mean: clicks / panel.choices, dispersion: 1 }),
  };
}

/** The share of seeded runs in which each of `truths` lies in its arm's interval. */
function coverage(runs, truths, run) {
  let covered = 0;
  for (let seed = 0; seed < runs; seed++) {
    const standings = run(seed).standings();
    covered += truths.filter((truth, arm) => {
      const [low, high] = standings.of(arm).interval;
      return low <= truth && truth <= high;
    }).length;
  }
  return covered / runs / truths.length;
}

describe("an arm's estimate", () => {
  const slump = (seed) => {
    const trial = study(["a", "b"], seed);
    trial.play(10_000, () => [
      [0.5, 0.5],
      [0.1, 0.08],
    ]);
    trial.play(20_000, () => [
      [0.95, 0.05],
      [0.02, 0.016],
    ]);
    return trial;
  };

  test("keeps the better arm ahead when it gets most of the traffic in a slump", () => {
    // The plain averages are 3.7% and 6.9%.
    expect(slump(1).standings().contest()).toMatchObject({ arm: "a" });
    expect(coverage(60, [0.14 / 3, 0.112 / 3], slump)).toBeGreaterThan(0.9);
  });

  test("gives no credit for being shown to keener visitors", () => {
    const run = (seed) => {
      const trial = study(["a", "b"], seed);
      trial.play(10_000, (random) =>
        random.uniform() < 0.5
          ? [
              [0.9, 0.1],
              [0.2, 0.2],
            ]
          : [
              [0.1, 0.9],
              [0.02, 0.02],
            ],
      );
      return trial;
    };
    expect(coverage(100, [0.11, 0.11], run)).toBeGreaterThan(0.9);
  });

  test("gives no credit for arriving in a good season, or for another arm's row", () => {
    const trial = study(["a", "old"], 1);
    trial.play(20_000, () => [
      [0.5, 0.5],
      [0.02, 0.5],
    ]);
    trial.setArms(["a", "new"]);
    expect(trial.standings().of(1).estimate).toBeNull();
    trial.play(10_000, () => [
      [0.5, 0.5],
      [0.2, 0.15],
    ]);
    expect(trial.standings().contest()).toMatchObject({ arm: "a", verdict: "winner" });
  });
});

test("among equal arms, looking fifty times names a winner in few runs", () => {
  let fooled = 0;
  for (let seed = 0; seed < 200; seed++) {
    const trial = study(["a", "b", "c"], seed);
    const looks = Array.from({ length: 50 }, () => {
      trial.play(200, () => [
        [1 / 3, 1 / 3, 1 / 3],
        [0.1, 0.1, 0.1],
      ]);
      return trial.standings().contest().verdict;
    });
    fooled += Number(looks.includes("winner"));
  }
  expect(fooled / 200).toBeLessThanOrEqual(0.05);
});

test("chances of being best match a simulation, even with one narrow curve among wide ones", () => {
  const beliefs = [
    [0.3, 0.0005],
    [0.28, 0.03],
    [0.2, 0.1],
    [0.299, 0.002],
    [0.1, 0.001],
  ].map(([angle, deviation]) => ({ angle, deviation }));
  const [random, wins, draws] = [new Random(1), beliefs.map(() => 0), 100_000];
  for (let draw = 0; draw < draws; draw++) {
    const scores = beliefs.map(({ angle, deviation }) => angle + deviation * random.normal());
    wins[scores.indexOf(Math.max(...scores))]++;
  }
  for (const [arm, chance] of chancesOfBest(beliefs).entries()) expect(chance).toBeCloseTo(wins[arm] / draws, 2);
});
