import type { Command } from "commander";
import type { Arm } from "../core/arm.ts";
import { plural } from "../core/format.ts";
import { quote } from "../core/input.ts";
import { readArms } from "../files/arms-file.ts";
import { onDisk } from "../files/disk.ts";
import { scenarioPath } from "../remote/service.ts";
import { EXIT, Failure } from "./exit.ts";
import { decimalOption } from "./file-flags.ts";
import { formatTable } from "./print.ts";
import { ask, confirm, type RemoteFlags, remoteCommand, show, YES_FLAG } from "./remote-command.ts";

interface LoadFlags extends RemoteFlags {
  readonly replace?: boolean;
  readonly dryRun?: boolean;
  readonly decimal?: "point" | "comma";
}

async function armsOf(name: string, flags: RemoteFlags): Promise<Arm[]> {
  return (await ask<{ arms: Arm[] }>(flags, "GET", scenarioPath(name))).arms;
}

function showArms(flags: RemoteFlags, arms: readonly Arm[]): void {
  const rows = arms.map((arm) => [
    arm.id,
    arm.item ?? "",
    (["paused", "pinned", "control", "restricted"] as const).filter((mark) => arm[mark]).join(", "),
    JSON.stringify(arm.features) ?? "",
    JSON.stringify(arm.payload) ?? "",
  ]);
  show(flags, { arms }, formatTable(["arm", "item", "marks", "features", "payload"], rows));
}

async function patch(name: string, flags: RemoteFlags, change: object, done: string): Promise<void> {
  const answer = await ask<{ armCount: number }>(flags, "PATCH", scenarioPath(name, "/arms"), change);
  show(flags, answer, `${done}; ${name} has ${plural(answer.armCount, "arm")}.`);
}

async function load(name: string, file: string, flags: LoadFlags): Promise<void> {
  const upsert = await readArms(onDisk(file), flags);
  if (flags.dryRun) return showArms(flags, upsert);
  const kept = new Set(upsert.map(({ id }) => id));
  const remove = flags.replace ? (await armsOf(name, flags)).map(({ id }) => id).filter((id) => !kept.has(id)) : [];
  if (remove.length > 0) await confirm(flags, `removes ${plural(remove.length, "arm")}, with what was learned of them`);
  return patch(name, flags, { upsert, remove }, `Loaded ${plural(upsert.length, "arm")}`);
}

/** A mistyped id would otherwise add an arm, or seem to remove one. */
async function checkKnown(name: string, ids: readonly string[], flags: RemoteFlags): Promise<void> {
  const known = new Set((await armsOf(name, flags)).map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined) throw new Failure(`${name} has no arm ${quote(unknown)}`, EXIT.notFound);
}

export function register(program: Command): void {
  const arms = program.command("arms").description("list, load, pause and remove a scenario's arms");
  remoteCommand(arms, "list <scenario>", "list the arms").action(async (name: string, flags: RemoteFlags) =>
    showArms(flags, await armsOf(name, flags)),
  );
  remoteCommand(arms, "load <scenario> <file>", "add or change arms from CSV or JSON")
    .option("--replace", "also remove the arms that the file lacks")
    .option("--dry-run", "print the file's arms, and change nothing")
    .addOption(decimalOption())
    .option(...YES_FLAG)
    .action(load);
  for (const [verb, done, paused] of [
    ["pause", "Paused", true],
    ["resume", "Resumed", null],
  ] as const) {
    remoteCommand(arms, `${verb} <scenario> <arms...>`, `${verb} serving these arms`).action(
      async (name: string, ids: string[], flags: RemoteFlags) => {
        await checkKnown(name, ids, flags);
        await patch(name, flags, { upsert: ids.map((id) => ({ id, paused })) }, `${done} ${plural(ids.length, "arm")}`);
      },
    );
  }
  remoteCommand(arms, "remove <scenario> <arms...>", "remove these arms, with what was learned of them").action(
    async (name: string, ids: string[], flags: RemoteFlags) => {
      await checkKnown(name, ids, flags);
      await patch(name, flags, { remove: ids }, `Removed ${plural(ids.length, "arm")}`);
    },
  );
}
