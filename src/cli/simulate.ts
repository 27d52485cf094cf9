import { accessSync, constants, existsSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type Command, Option } from "commander";
import { InputError, quote } from "../core/input.ts";
import { parsePolicy } from "../core/policies/registry.ts";
import { compare } from "../simulate/compare.ts";
import { DEFAULT_BATCH } from "../simulate/play.ts";
import { describeBounds, describePace, htmlReport, standings } from "../simulate/report.ts";
import type { WorldMaker } from "../simulate/world.ts";
import { builtInWorld, WORLDS, type WorldName } from "../simulate/worlds/built-in.ts";
import { type TableWorld, worldFromTable } from "../simulate/worlds/from-table.ts";
import { KEY_FLAG, LOCAL_URL } from "./connection.ts";
import { addTableFlags } from "./file-flags.ts";
import { numberFlag, policiesFlag, wholeFlag } from "./flags.ts";
import { formatTable, printable, printJson } from "./print.ts";
import { Progress } from "./progress.ts";
import type { Outcome, SimulateFlags } from "./simulate-flags.ts";
import { simulateOnService } from "./simulate-service.ts";

const HELP = `
Built-in worlds:
${Object.entries(WORLDS)
  .map(([name, { about }]) => `  ${name.padEnd(18)}${about}`)
  .join("\n")}

A CSV holds arms with "impressions" and "clicks", or rows with the right arm in a "label" column.

Examples:
  edgebandit simulate offers --policy auto thompson linucb:alpha=0.5 --report regret.html
  edgebandit simulate covers.csv --delay 2000
  edgebandit simulate mushroom.csv --url ${LOCAL_URL}`;

export function register(program: Command): void {
  const command = program
    .command("simulate")
    .description("compare policies on simulated visitors, or send those visitors to a running service")
    .argument("[world]", "a built-in world or a CSV file", "offers")
    .option(
      "--policy <names...>",
      "such as thompson or linucb:alpha=0.5 (default: the default policy and two baselines)",
      policiesFlag,
    )
    .option("--rounds <count>", "decisions in a run (default: the world's own, or a table's rows)", wholeFlag(1, 1e8))
    .option("--seed <number>", "picks the visitors", wholeFlag(0), 1)
    .option("--report <file>", "write regret curves to this HTML file")
    .option("--json", "print JSON")
    .optionsGroup("In this process:");
  const paced = [
    new Option("--runs <count>", "runs for each policy").argParser(wholeFlag(1, 1e5)).default(5),
    new Option("--batch <count>", "decisions on one frozen model").argParser(wholeFlag(1, 1e6)).default(DEFAULT_BATCH),
    new Option("--delay <count>", "further decisions before a batch is learned")
      .argParser(wholeFlag(0, 1e6))
      .default(0),
  ];
  for (const option of paced) command.addOption(option.conflicts("url"));
  command
    .optionsGroup("On a running service:")
    .option("--url [address]", `its address (alone: ${LOCAL_URL})`)
    .option(...KEY_FLAG)
    .addOption(
      new Option("--scenario <name>", "a new scenario to create and keep (default: a temporary one)").implies({
        url: true,
      }),
    )
    .addOption(
      new Option("--rate <count>", "decisions a second (default: to last a minute)")
        .argParser(numberFlag(0.1, 1e5))
        .implies({ url: true }),
    )
    .optionsGroup("Reading a CSV:")
    .option("--label <column>", 'the column of right answers (default: "label", or the last)')
    .option("--where <column=value>", "use only these rows; may be repeated", (text, all: string[] = []) => [
      ...all,
      text,
    ]);
  addTableFlags(command).addHelpText("after", HELP).action(simulate);
}

async function findWorld(source: string, flags: SimulateFlags): Promise<TableWorld> {
  if (Object.hasOwn(WORLDS, source)) {
    return { about: WORLDS[source as WorldName].about, world: builtInWorld(source as WorldName, flags.rounds) };
  }
  if (existsSync(source)) return worldFromTable(source, flags);
  throw new InputError(`${quote(source)} is neither a file nor a built-in world (${Object.keys(WORLDS).join(", ")})`);
}

async function simulateInProcess(
  world: WorldMaker,
  { policy, runs, seed, batch, delay }: SimulateFlags,
): Promise<Outcome> {
  const policies = policy ?? [parsePolicy(undefined).name, "thompson", "uniform"];
  const progress = new Progress("Simulating", 1);
  const onProgress = (share: number, name: string): void => progress.update(share, `(${name})`);
  const comparison = await progress.during(compare({ world, policies, runs, seed, batch, delay, onProgress }));
  const [header, ...rows] = standings(comparison);
  const text = [describePace(comparison), formatTable(header, rows), describeBounds(comparison)].join("\n\n");
  const { checkpoints, results, ...facts } = comparison;
  return { comparison, text, json: { ...facts, results: results.map(({ curve, ...result }) => result) } };
}

async function simulate(source: string, flags: SimulateFlags): Promise<void> {
  // A report that cannot be written should not cost a whole run.
  if (flags.report) accessSync(dirname(flags.report), constants.W_OK);
  const { about, world } = await findWorld(source, flags);
  const title = `${basename(source)}: ${about}`;
  if (!flags.json) console.log(`${printable(title)}.`);
  const { comparison, text, json } = await (flags.url ? simulateOnService : simulateInProcess)(world, flags);
  if (flags.json) printJson(json);
  else console.log(text);
  if (flags.report) {
    writeFileSync(flags.report, htmlReport("Simulated regret", [{ title, comparison }]));
    console.error(`Wrote ${flags.report}`);
  }
}
