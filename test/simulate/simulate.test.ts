import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SplitMix } from "../../bench/arena/seeds.ts";
import { Random } from "../../src/core/random.ts";
import { policySettings } from "../../src/offline/policy-name.ts";
import {
  builtInWorld,
  compare,
  htmlReport,
  type Player,
  play,
  standings,
  steady,
  summarise,
  WORLDS,
  type WorldName,
  worldFromTable,
} from "../../src/simulate/index.ts";
import { times } from "../../src/simulate/world.ts";
import { edgebandit } from "../support/command.ts";
import { scratchFiles } from "../support/files.ts";

const file = scratchFiles();

/** Always picks the first arm, and notes how many decisions it had made when each batch was learned. */
function stubborn(first = "arm0") {
  let [arm, decided] = [first, 0];
  const learnedAt: number[] = [];
  const player: Player = {
    setArms(arms) {
      arm = arms[0].id;
    },
    decide(contexts) {
      decided += contexts.length;
      return { arms: contexts.map(() => arm), learn: () => learnedAt.push(decided) };
    },
  };
  return { player, learnedAt };
}

test("regret is the expected reward lost, and rewards wait for their batch and delay", async () => {
  const { player, learnedAt } = stubborn();
  const world = steady({ rates: [0.25, 0.75], rounds: 45 })(new Random(1));
  const run = await play(world, player, new Random(2), { batch: 10, delay: 15 });
  expect(run).toMatchObject({ regret: 22.5, reward: 11.25, uniform: 22.5 });
  expect(run.curve).toEqual(times(45, (round) => (round + 1) / 2));
  expect(learnedAt).toEqual([30, 40, 45]);
});

test("the interval is Student's", () => {
  expect(summarise([1, 2, 3]).interval).toEqual([expect.closeTo(-0.484, 2), expect.closeTo(4.484, 2)]);
  expect(summarise(times(10, (i) => i)).interval?.[1]).toBeCloseTo(6.666, 2);
  expect(summarise([1]).interval).toBeNull();
});

test("policies meet the same worlds, and a seed repeats a comparison", async () => {
  const experiment = { world: builtInWorld("arms-300", 2_000), policies: ["uniform", "thompson", "thompson"], runs: 3 };
  const comparison = await compare(experiment);
  expect(comparison.results[1].runs).toEqual(comparison.results[2].runs);
  expect(await compare(experiment)).toEqual(comparison);
  expect((await compare({ ...experiment, seed: 2 })).best).not.toBe(comparison.best);
  expect(standings(comparison).map((row) => row.at(-1))).toEqual([
    "verdict",
    "least regret",
    "too close to call",
    "worse",
  ]);
});

test("delay costs regret", async () => {
  const experiment = { world: steady({ rates: [0.1, 0.5], rounds: 2_000 }), policies: ["thompson"], runs: 2 };
  const [prompt, late] = [await compare(experiment), await compare({ ...experiment, delay: 1_000 })];
  expect(late.results[0].regret.mean).toBeGreaterThan(4 * prompt.results[0].regret.mean);
});

test.each(Object.keys(WORLDS) as WorldName[])("the world %s plays at an odd pace", async (name) => {
  const { results, uniform, best } = await compare({
    world: builtInWorld(name, 2_500),
    policies: ["uniform"],
    runs: 1,
    batch: 7,
    delay: 30,
  });
  expect(Math.abs(results[0].reward - uniform)).toBeLessThan(0.15 * (best - uniform));
});

test("the arena's worlds are those that its peers were measured on", async () => {
  const regrets: Record<string, number> = {};
  for (const name of [
    "arms-300",
    "churn",
    "wandering",
    "switching",
    "tides",
    "offers",
    "offers-no-signal",
    "catalogue",
  ] as const) {
    const world = builtInWorld(name)(new SplitMix(1));
    regrets[name] = Number((await play(world, stubborn(world.arms[0].id).player, new Random(1))).regret.toFixed(2));
  }
  expect(regrets).toMatchInlineSnapshot(`
    {
      "arms-300": 10923.81,
      "catalogue": 1390.93,
      "churn": 2242.74,
      "offers": 4427.15,
      "offers-no-signal": 572.51,
      "switching": 3900,
      "tides": 2198.11,
      "wandering": 2344.11,
    }
  `);
});

test("a policy can be typed with its parameters", () => {
  expect(policySettings("x:alpha=0.5,mode=fast,on=true")).toEqual({ name: "x", alpha: 0.5, mode: "fast", on: true });
  expect(policySettings('{"name":"x","list":[1]}')).toEqual({ name: "x", list: [1] });
  expect(() => policySettings("x:0.5")).toThrow(/x:parameter=value/);
});

test("names stay text in the report", async () => {
  const comparison = await compare({ world: builtInWorld("covers", 200), policies: ["uniform"], runs: 2 });
  const results = [{ ...comparison.results[0], policy: "<script>" }];
  const page = htmlReport("<script>", [{ title: "<script>", comparison: { ...comparison, results } }]);
  expect(page).toContain("<svg");
  expect(page).not.toMatch(/<script|NaN/);
});

describe("a world from a table", () => {
  const open = async (text: string, options = {}) => (await worldFromTable(file(text), options)).world(new Random(1));
  const TESTS = 'test,arm,impressions,clicks\n1,a,"2,000",100\n1,b,1000,10\n2,a,10,1\n';

  test("takes arms' click rates as true", async () => {
    const world = await open(TESTS, { where: ["test=1"] });
    expect(world.arms).toEqual([{ id: "a" }, { id: "b" }]);
    expect(world.visit(0).means).toEqual([0.05, 0.01]);
  });

  test("pays only a row's label, and keeps it out of the context", async () => {
    const world = await open("Label,size,leak\nbig,9,x\nsmall,1,y\n", { ignore: ["leak"], rounds: 6 });
    for (const { context, means } of times(6, world.visit)) {
      expect(context).toEqual({ size: world.arms[means.indexOf(1)].id === "big" ? 9 : 1 });
    }
  });

  test.each([
    [TESTS, /line 4: the arm "a" comes twice.*--where/],
    ["arm,impressions,clicks\na,5,6\n", /line 2: .*more clicks/],
    ["arm,impressions,clicks\na,0,0\n", /line 2: .*no impressions/],
    ["arm,reward,probability\na,1,1\n", /use edgebandit evaluate/],
    ["x,price\n1,2\n2,3\n3,4\n", /--label/],
  ])("is refused with the cause: case %#", (text, message) => expect(open(text)).rejects.toThrow(message));
});

test("the command prints a table, writes a report, and exits 2 on bad input", async () => {
  const report = file("", "report.html");
  const { out } = await edgebandit([
    "simulate",
    "covers",
    "--rounds",
    "500",
    "--policy",
    "uniform,thompson",
    "--report",
    report,
  ]);
  expect(out).toMatch(/policy +regret +95% interval/);
  expect(readFileSync(report, "utf8")).toContain("thompson");
  expect(await edgebandit(["simulate", "nowhere"])).toMatchObject({
    code: 2,
    error: expect.stringContaining("built-in world"),
  });
  expect((await edgebandit(["simulate", "--runs", "0"])).code).toBe(2);
});
