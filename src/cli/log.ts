import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { formatNumber, plural } from "../core/format.ts";
import type { Finding } from "../log/lookup.ts";
import { scenarioPath, segment } from "../remote/service.ts";
import { eraseVisitor } from "../remote/tasks.ts";
import { Connection } from "./connection.ts";
import { download } from "./download.ts";
import { EXIT } from "./exit.ts";
import { type LogRange, logPages } from "./pages.ts";
import { printable } from "./print.ts";
import { Progress } from "./progress.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

const FORMATS = ["jsonl", "csv", "dsjson"];

async function exportLog(name: string, flags: RemoteFlags & LogRange & { out?: string }): Promise<void> {
  const { out } = flags;
  const format = flags.format ?? FORMATS.find((each) => extname(out ?? "").toLowerCase() === `.${each}`);
  const pages = logPages(new Connection(flags), name, { ...flags, format });
  return out === undefined ? pipeline(pages, process.stdout, { end: false }) : download(pages, out, flags);
}

function formatFinding({ status, explanation, id, time, windowCloses, context, choices = [] }: Finding): string {
  const lines = [`${status}: ${explanation}`];
  if (id) lines.push(`Decision ${id}, made ${time}; rewards count until ${windowCloses}.`);
  if (context) lines.push(`Context: ${JSON.stringify(context)}`);
  for (const { slot, item, arm, why, reward, final, rewards } of choices) {
    lines.push(
      "",
      `${item ?? `Slot ${slot}`}: ${arm}, reward ${formatNumber(reward)}${final ? "" : " so far"}`,
      `  ${why}`,
    );
    for (const sent of rewards)
      lines.push(`  ${sent.time} ${sent.event ?? "reward"} ${formatNumber(sent.value)}${sent.late ? ", late" : ""}`);
  }
  return lines.map(printable).join("\n");
}

async function lookUp(name: string, id: string, flags: RemoteFlags): Promise<void> {
  const finding = await ask<Finding>(flags, "GET", scenarioPath(name, `/decisions/${segment(id)}`));
  show(flags, finding, formatFinding(finding));
  if (finding.status === "unknown") process.exitCode = EXIT.notFound;
}

async function erase(name: string, userId: string, flags: RemoteFlags): Promise<void> {
  const progress = new Progress("Records erased");
  const erased = await progress.during(eraseVisitor(new Connection(flags), name, userId, progress.update));
  show(flags, { erased }, `Erased ${plural(erased, "record")} from the log and its archive.`);
}

export function register(program: Command): void {
  remoteCommand(program, "log <scenario>", "export the decision log")
    .addOption(new Option("--format <format>", "default: the extension of --out, or jsonl").choices(FORMATS))
    .option("--from <time>", "such as 2027-03-01 or 2027-03-01T09:00:00Z")
    .option("--to <time>", "up to but not including this time")
    .option("--open", "include choices whose reward may still change")
    .option("-o, --out <file>", "default: standard output")
    .action(exportLog);
  remoteCommand(program, "lookup <scenario> <id>", "show what became of a decision, by id, event id or token").action(
    lookUp,
  );
  remoteCommand(program, "erase <scenario> <userId>", "erase one visitor's decisions").action(erase);
}
