import { type Command, Option } from "commander";
import { InputError } from "../core/input.ts";
import { parsePolicy } from "../core/policies/registry.ts";
import { onDisk } from "../files/disk.ts";
import { openLogFile } from "../files/log-file.ts";
import type { LogTableOptions } from "../files/log-table.ts";
import { evaluate } from "../offline/evaluate.ts";
import type { EvaluateOptions, EvaluationReport } from "../offline/evaluation.ts";
import { REPLAY_BATCH } from "../offline/replay.ts";
import { openLiveLog } from "./evaluate-live.ts";
import { formatEvaluation } from "./evaluate-print.ts";
import { addLogFlags } from "./file-flags.ts";
import { policiesFlag, wholeFlag } from "./flags.ts";
import { printJson } from "./print.ts";
import { Progress } from "./progress.ts";
import { addServiceFlags, type RemoteFlags } from "./remote-command.ts";

interface EvaluateFlags extends LogTableOptions, RemoteFlags {
  readonly scenario?: string;
  readonly from?: string;
  readonly to?: string;
  readonly policy?: string[];
  readonly batch: number;
  readonly seed: number;
}

const HELP = `
A table has the columns arm, reward and probability; the others are the context.
Leave out any column that was not known when the arm was chosen.

Examples:
  edgebandit evaluate log.jsonl --policy logged auto linucb:alpha=0.5
  edgebandit evaluate --scenario cover --policy logged always:red
  edgebandit evaluate mail.csv --arm segment --reward visit --probability 1/3 --ignore spend --policy "always:No E-Mail"`;

export function register(program: Command): void {
  const command = program
    .command("evaluate")
    .description("estimate from a log what other policies would have earned")
    .argument("[file]", "a table, JSON Lines or Vowpal Wabbit's DSJSON")
    .option(
      "--policy <names...>",
      "logged, always:ARM or any policy (default: logged, uniform and the default policy)",
      policiesFlag,
    )
    .option(
      "--batch <count>",
      "choices that a learning policy makes on one frozen model",
      wholeFlag(1, 1e5),
      REPLAY_BATCH,
    )
    .option("--seed <number>", "for learning policies", wholeFlag(0), 1)
    .option("--json", "print JSON")
    .optionsGroup("In place of a file:")
    .addOption(
      new Option("--scenario <name>", "a running scenario's log").conflicts(["arm", "reward", "probability", "ignore"]),
    )
    .option("--from <time>", "only its decisions from this time on")
    .option("--to <time>", "only its decisions before this time");
  addServiceFlags(command).optionsGroup("Reading a table:");
  addLogFlags(command).addHelpText("after", HELP).action(run);
}

async function evaluateFile(path: string, flags: EvaluateFlags, options: EvaluateOptions): Promise<EvaluationReport> {
  if (flags.from || flags.to) throw new InputError("--from and --to go with --scenario; a file is evaluated whole");
  const file = onDisk(path);
  const stream = (): AsyncIterable<Uint8Array> => new Progress("Reading", file.size).counting(file.stream());
  return evaluate(await openLogFile({ ...file, stream }, flags), options);
}

async function run(file: string | undefined, flags: EvaluateFlags): Promise<void> {
  const { policy: policies = ["logged", "uniform", parsePolicy(undefined).name], batch, seed, scenario } = flags;
  let report: EvaluationReport;
  if (file !== undefined && scenario === undefined) report = await evaluateFile(file, flags, { policies, batch, seed });
  else if (file === undefined && scenario !== undefined) {
    const { log, reward } = await openLiveLog(scenario, flags);
    report = await evaluate(log, { policies, batch, seed, reward });
  } else throw new InputError("give either a file or --scenario NAME");
  if (flags.json) printJson(report);
  else console.log(formatEvaluation(report));
}
