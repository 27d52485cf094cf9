/**
 * The library's speed over that of Vowpal Wabbit's native driver, each going from the text of a request to its result.
 * After a build: tsx bench/vw-speed.ts PYTHON, where PYTHON has the vowpalwabbit package.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Bandit } from "../dist/index.js";
import { Random } from "../src/core/random.ts";
import { times } from "../src/simulate/world.ts";
import { median } from "./support/load.ts";
import { clicks, offers, wideVisitor } from "./support/shop.ts";
import { printTable } from "./support/table.ts";

const SHAPES = [
  { arms: 3, fields: 3, events: 200_000 },
  { arms: 10, fields: 8, events: 200_000 },
  { arms: 100, fields: 30, events: 30_000 },
  { arms: 1000, fields: 8, events: 10_000 },
];
const POLICIES = ["squarecb", "auto"];
const [ROUNDS, BATCH] = [3, 500];
const DRIVER = `import sys, time, vowpalwabbit as vw
began = time.monotonic()
vw.Workspace(" ".join(sys.argv[1:])).finish()
print(time.monotonic() - began)`;

const folder = mkdtempSync(join(tmpdir(), "edgebandit-bench-"));
const file = (name: string): string => join(folder, name);

function driverSeconds(...options: string[]): number {
  return Number(execFileSync(process.argv[2], ["-W", "ignore", "-c", DRIVER, "--quiet", ...options]));
}

function writeExamples(contexts, arms, random: Random): void {
  const actions = arms.map(({ id }) => `|a ${id}`);
  const [labelled, unlabelled] = [[], []];
  for (const context of contexts) {
    const terms = Object.entries(context).map(
      ([name, value]) => name + (typeof value === "string" ? "=" : ":") + value,
    );
    const shown = random.below(arms.length);
    const label = `0:${clicks(random, context, arms[shown].id) ? -1 : 0}:${1 / arms.length}`;
    const shared = `shared |s ${terms.join(" ")}`;
    labelled.push([shared, ...actions.with(shown, `${label} ${actions[shown]}`), ""].join("\n"));
    unlabelled.push([shared, ...actions, ""].join("\n"));
  }
  writeFileSync(file("labelled"), labelled.join("\n"));
  writeFileSync(file("unlabelled"), unlabelled.join("\n"));
}

/** The seconds for deciding alone, and for deciding and learning from nothing. */
function librarySeconds(name: string, arms, bodies: string[], random: Random): number[] {
  const bandit = new Bandit({ arms, policy: { name } }, { seed: random.bits() });
  const began = performance.now();
  let batch = [];
  for (const body of bodies) {
    const request = JSON.parse(body);
    const decision = bandit.decide(request);
    batch.push({ decision, reward: Number(clicks(random, request.context, decision.choices[0].arm)) });
    if (batch.length < BATCH) continue;
    bandit.learn(batch);
    batch = [];
  }
  const learned = performance.now();
  for (const body of bodies) bandit.decide(JSON.parse(body));
  return [(performance.now() - learned) / 1000, (learned - began) / 1000];
}

function measure({ arms: armCount, fields, events }): string[] {
  const random = new Random(1);
  const arms = offers(armCount);
  const contexts = times(events, () => wideVisitor(random, fields));
  const bodies = contexts.map((context) => JSON.stringify({ context }));
  writeExamples(contexts, arms, random);
  const rounds = times(ROUNDS, () => {
    const learning = driverSeconds("--cb_explore_adf --squarecb -q sa -d", file("labelled"), "-f", file("model"));
    const theirs = [driverSeconds("-t -i", file("model"), "-d", file("unlabelled")), learning];
    const ratios = POLICIES.flatMap((name) =>
      librarySeconds(name, arms, bodies, random).map((seconds, i) => theirs[i] / seconds),
    );
    return [events / theirs[0], ...ratios];
  });
  const [rate, ...ratios] = rounds[0].map((_, i) => median(rounds.map((round) => round[i])));
  return [`${armCount} arms, ${fields} fields`, rate.toFixed(0), ...ratios.map((ratio) => `${ratio.toFixed(2)}×`)];
}

try {
  const columns = POLICIES.flatMap((name) => [`\`${name}\` decides`, "decides and learns"]);
  printTable(["Scenario", "VW's decisions/s", ...columns], SHAPES.map(measure));
} finally {
  rmSync(folder, { recursive: true });
}
