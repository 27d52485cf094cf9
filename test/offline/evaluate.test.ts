import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { evaluate, type LoggedEvent, toJsonLine } from "../../src/index.ts";
import { Moments } from "../../src/offline/ratio.ts";
import { average, summarise } from "../../src/simulate/statistics.ts";
import { times } from "../../src/simulate/world.ts";
import { edgebandit } from "../support/command.ts";
import { scratchFiles } from "../support/files.ts";
import { greedyLog, TRIALS } from "./logs.ts";

const file = scratchFiles();
const first = async (log: LoggedEvent[], policy: string) => (await evaluate(log, { policies: [policy] })).results[0];

test("the estimates match a calculation by hand", async () => {
  const log = [
    { arm: "a", probability: 0.5, reward: 1 },
    { arm: "a", probability: 0.25, reward: 0 },
    { arm: "b", probability: 0.5, reward: 1 },
    { arm: "b", probability: 0.75, reward: 1, weight: 2 },
  ];
  const { events, results } = await evaluate(log, { policies: ["always:a", "logged", "uniform"] });
  expect(events).toBe(4);
  expect(results[0].estimate).toBeCloseTo(2 / 6);
  expect(results[0].estimators.inversePropensity.estimate).toBeCloseTo(2 / 5);
  expect(results[0].effectiveSampleSize).toBeCloseTo(36 / 20);
  expect(results[1].estimate).toBeCloseTo(4 / 5);
  expect(results[2].estimate).toBeCloseTo((2 + 4 / 3) / (4 + 4 / 3));
});

test("for plain clicks the interval is close to Wilson's", async () => {
  const { interval } = await first(
    times(1_000, (i) => ({ arm: "a", probability: 1, reward: Number(i < 20) })),
    "logged",
  );
  expect(interval?.[0]).toBeCloseTo(0.01298, 3);
  expect(interval?.[1]).toBeCloseTo(0.03069, 3);
});

test("weighted moments match their definitions", () => {
  const moments = new Moments();
  for (const [value, weight] of [
    [0, 1],
    [10, 0.5],
    [0, 3],
    [2, 0.5],
  ])
    moments.add(value, weight);
  const central = (power: number) => (4 * (-1.2) ** power + 0.5 * 8.8 ** power + 0.5 * 0.8 ** power) / 5;
  expect([moments.mean, moments.variance, moments.slope]).toEqual(
    [1.2, central(2), central(3) / central(2)].map((value) => expect.closeTo(value, 9)),
  );
});

describe("on simulated logs the estimates are unbiased and the intervals cover", () => {
  test.each(Object.entries(TRIALS))("%s", async (_name, make) => {
    const outcomes = [];
    for (let seed = 1; seed <= 120; seed++) {
      const { log, policy, truth } = make(seed);
      outcomes.push({ truth, figures: Object.values((await first(log, policy)).estimators) });
    }
    for (const i of [0, 1, 2]) {
      const errors = summarise(outcomes.map(({ truth, figures }) => Number(figures[i].estimate) - truth));
      expect(Math.abs(errors.mean)).toBeLessThan((3.3 * Number(errors.deviation)) / Math.sqrt(outcomes.length));
      const covered = outcomes.map(({ truth, figures }) => {
        const [low, high] = figures[i].interval ?? [1, 0];
        return Number(low <= truth && truth <= high);
      });
      expect(average(covered)).toBeGreaterThan(0.89);
    }
  });
});

test("the doubly robust interval is narrower when the context predicts the reward", async () => {
  const random = new Random(1);
  const log = times(5_000, () => {
    const tier = random.below(4);
    return { context: { tier }, arm: `${random.below(4)}`, probability: 0.25, reward: 10 * tier + random.normal() };
  });
  const { doublyRobust, selfNormalised } = (await first(log, "always:0")).estimators;
  const width = ({ interval }: typeof doublyRobust) => Number(interval?.[1]) - Number(interval?.[0]);
  expect(width(doublyRobust)).toBeLessThan(0.7 * width(selfNormalised));
});

describe("ranking", () => {
  test("names a clear winner", async () => {
    const report = await evaluate([...greedyLog(1, 20_000)], { policies: ["always:b", "always:a", "logged"] });
    expect(report.best).toBe("always:a");
    expect(report.results[1].versusLogged.interval?.[0]).toBeGreaterThan(0);
  });

  test("seldom picks between equals", async () => {
    let picked = 0;
    for (let seed = 1; seed <= 100; seed++) {
      const policies = ["always:b", "always:c", "always:d"];
      picked += Number((await evaluate([...greedyLog(seed, 1_000)], { policies })).best !== null);
    }
    expect(picked).toBeLessThan(8);
  });

  test("is not won by one lucky click with a large weight", async () => {
    const log = times(4_000, (i) => ({ arm: i % 2 ? "a" : "b", probability: 0.5, reward: Number(i % 1_000 < 2) }));
    log.push({ arm: "a", probability: 0.01, reward: 1 });
    const { best, results } = await evaluate(log, { policies: ["always:a", "logged"] });
    expect(results[0].supported).toBe(true);
    expect(results[0].versusLogged.interval?.[0]).toBeLessThan(-0.01);
    expect(best).toBeNull();
  });

  test("refuses an arm that was never shown, and lists those that were", async () => {
    const { results, best, notes } = await evaluate([...greedyLog(1, 500)], { policies: ["logged", "always:A"] });
    expect(results[1]).toMatchObject({
      estimate: null,
      interval: null,
      supported: false,
      reason: 'the log never shows "A"',
    });
    expect(best).toBeNull();
    expect(notes.join()).toContain('"a"');
  });

  test("refuses a log that is too thin", async () => {
    expect((await first([...greedyLog(1, 2_000, { epsilon: 0.02 })], "always:c")).reason).toMatch(/worth only/);
  });

  test("refuses a log that never explored, and widens the interval to hold the truth", async () => {
    const result = await first([...greedyLog(1, 5_000, { epsilon: 0 })], "always:a");
    expect(result.reason).toMatch(/covers only (49|50|51)/);
    expect(result.interval?.[0]).toBeLessThan(0.1);
  });

  test("refuses probabilities that do not fit how often arms were shown", async () => {
    const log = [...greedyLog(1, 5_000)].map((event) => ({ ...event, probability: 0.1 }));
    expect((await first(log, "always:a")).reason).toMatch(/times as often/);
  });
});

test("always:ARM does as the log did where the arm was not eligible", async () => {
  const both = [{ id: "a" }, { id: "b" }];
  const log = [
    { eligible: both, arm: "a", probability: 0.5, reward: 1 },
    { eligible: both, arm: "b", probability: 0.5, reward: 1 },
    { eligible: [both[1]], arm: "b", probability: 1, reward: 0 },
  ];
  const { results, notes } = await evaluate(log, { policies: ["always:a"] });
  expect(results[0].estimate).toBeCloseTo(2 / 3);
  expect(notes[0]).toContain("66.7%");
});

describe("a learning policy", () => {
  test("learns the context from a table with no eligible lists", async () => {
    const log = [...greedyLog(1, 10_000, { rate: 0.2 })].map(({ eligible, ...event }) => event);
    expect(
      (await evaluate(log, { policies: ["always:a", "linear-thompson", "thompson"] })).results[1].estimate,
    ).toBeGreaterThan(0.42);
  });

  test("is not swayed by a reward until after that event", async () => {
    const log = [...greedyLog(1, 200, { rate: 0.3 })];
    const weightIfFlipped = async (at: number) => {
      const changed = log.map((event, i) => (i === at ? { ...event, reward: 1 - event.reward } : event));
      return (await evaluate(changed, { policies: ["thompson"], batch: 1 })).results[0].meanWeight;
    };
    expect(await weightIfFlipped(199)).toBe(await weightIfFlipped(-1));
    expect(await weightIfFlipped(198)).not.toBe(await weightIfFlipped(-1));
  });

  test("reads an iterator once, and asks for arms if it needs them", async () => {
    expect((await evaluate(greedyLog(1, 300), { policies: ["thompson"] })).events).toBe(300);
    const bare = [{ arm: "a", probability: 1, reward: 1 }];
    await expect(evaluate(bare.values(), { policies: ["thompson"] })).rejects.toThrow(/pass arms/);
  });
});

test("it finds the field that changes the best arm, and clears the others", async () => {
  const { fields } = await evaluate(greedyLog(1, 30_000, { rate: 0.15 }), { policies: ["logged"] });
  expect(fields[0]).toMatchObject({ field: "device", changesBestArm: true, predictsReward: true });
  // Arm b in place of arm a, for the half on phones.
  expect(fields[0].gain).toBeCloseTo(0.0375, 1);
  expect(fields.slice(1).map((field) => field.changesBestArm || field.predictsReward)).toEqual([false, false]);
});

test.each([
  [[], ["logged"], /no events/],
  [[{ arm: "a", probability: 0, reward: 1 }], ["logged"], /event 1: probability/],
  [[{ arm: "a", probability: 1, reward: Number.NaN }], ["logged"], /event 1: reward/],
  [[], ["thomson"], /not a known policy/],
  [[], [], /policies must list/],
])("bad input is refused: case %#", async (log, policies, message) => {
  await expect(evaluate(log, { policies })).rejects.toThrow(message);
});

test("the command prints JSON in the order asked, and exits 2 on bad input", async () => {
  const path = file([...greedyLog(1, 400)].map(toJsonLine).join(""), "log.jsonl");
  const { out } = await edgebandit([
    "evaluate",
    path,
    "--policy",
    "uniform",
    "always:a",
    "--policy",
    "logged",
    "--json",
  ]);
  const figure = { estimate: expect.any(Number), interval: [expect.any(Number), expect.any(Number)] };
  expect(JSON.parse(out)).toMatchObject({
    events: 400,
    results: ["uniform", "always:a", "logged"].map((policy) => ({ policy, ...figure })),
  });
  const table = file("offer,reward\na,1\nb,0\nc,0\n");
  expect((await edgebandit(["evaluate", table, "--arm", "offer", "--probability", "1/3"])).out).toMatch(
    /logged +0\.3333/,
  );
  expect(await edgebandit(["evaluate", table])).toMatchObject({
    code: 2,
    out: "",
    error: expect.stringMatching(/^error: .*--arm COLUMN\n$/),
  });
});
