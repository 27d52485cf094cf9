import type { Command } from "commander";
import { plural } from "../core/format.ts";
import { InputError, quote } from "../core/input.ts";
import type { PolicyDescription } from "../core/policies/registry.ts";
import { onDisk } from "../files/disk.ts";
import { readJson } from "../files/json-file.ts";
import { jsonOrText } from "../files/lines.ts";
import type { Summary } from "../ledger/stats.ts";
import { policySettings } from "../offline/policy-name.ts";
import { scenarioPath } from "../remote/service.ts";
import { formatTable, printJson } from "./print.ts";
import { ask, confirm, type RemoteFlags, remoteCommand, show, YES_FLAG } from "./remote-command.ts";

type Listed = Partial<Summary> & { readonly name: string; readonly policy?: string };
type Patch = Record<string, unknown>;

async function list(flags: RemoteFlags): Promise<void> {
  const answer = await ask<{ scenarios: Listed[] }>(flags, "GET", "/v1/scenarios");
  const rows = answer.scenarios.map(({ name, policy = "unavailable", decisions, reward, lift, lastDecision }) => [
    name,
    policy,
    decisions ?? "",
    reward ?? "",
    lift?.verdict ?? "",
    lastDecision ?? "",
  ]);
  const table = formatTable(["scenario", "policy", "decisions", "reward", "against holdout", "last decision"], rows);
  show(flags, answer, rows.length > 0 ? table : "There are no scenarios. Make one with `edgebandit put NAME FILE`.");
}

async function put(name: string, file: string, flags: RemoteFlags): Promise<void> {
  const answer = await ask<{ armCount: number }>(flags, "PUT", scenarioPath(name), await readJson(onDisk(file)));
  show(flags, answer, `${name} has ${plural(answer.armCount, "arm")}.`);
}

function settingValue(path: string, text: string): unknown {
  return path === "policy" && text !== "null" ? policySettings(text) : jsonOrText(text);
}

/** `reward.windowSeconds=60` and its like, as one merge patch. */
function patchOf(assignments: readonly string[]): Patch {
  const patch: Patch = Object.create(null);
  for (const assignment of assignments) {
    const [path, text] = assignment.split(/=(.*)/s);
    if (!text) throw new InputError(`${quote(assignment)} must be written as setting=value, such as holdout=0.1`);
    const names = path.split(".");
    let parent = patch;
    for (const name of names.slice(0, -1)) {
      parent[name] = Object.assign(Object.create(null), parent[name]);
      parent = parent[name] as Patch;
    }
    parent[names[names.length - 1]] = settingValue(path, text);
  }
  return patch;
}

async function set(name: string, assignments: string[], flags: RemoteFlags): Promise<void> {
  show(flags, await ask(flags, "PATCH", scenarioPath(name), patchOf(assignments)), `Changed ${name}.`);
}

async function reset(name: string, flags: RemoteFlags): Promise<void> {
  await confirm(flags, `erases the log of ${name} and all that it has learned`);
  show(flags, await ask(flags, "POST", scenarioPath(name, "/reset")), `Reset ${name}.`);
}

async function remove(name: string, flags: RemoteFlags): Promise<void> {
  await confirm(flags, `erases ${name}, with its arms, keys and log`);
  await ask(flags, "DELETE", scenarioPath(name));
  show(flags, { deleted: name }, `Deleted ${name}.`);
}

async function policies(flags: RemoteFlags): Promise<void> {
  const answer = await ask<{ policies: PolicyDescription[] }>(flags, "GET", "/v1/policies");
  const rows = answer.policies.map(({ name, summary, parameters }) => [
    name,
    Object.keys(parameters).join(", "),
    summary,
  ]);
  show(flags, answer, formatTable(["policy", "parameters", "summary"], rows));
}

export function register(program: Command): void {
  remoteCommand(program, "scenarios", "list the scenarios").action(list);
  remoteCommand(program, "get <scenario>", "print a scenario as JSON that `put` takes").action(
    async (name: string, flags: RemoteFlags) => printJson(await ask(flags, "GET", scenarioPath(name))),
  );
  remoteCommand(program, "put <scenario> <file>", "create or replace a scenario from a JSON file").action(put);
  remoteCommand(program, "set <scenario> <setting=value...>", "change settings; null restores a default")
    .addHelpText("after", "\nExample:\n  edgebandit set cover policy=linucb:alpha=0.5 reward.windowSeconds=60")
    .action(set);
  remoteCommand(program, "reset <scenario>", "forget the log and the model; keep arms, settings and keys")
    .option(...YES_FLAG)
    .action(reset);
  remoteCommand(program, "delete <scenario>", "erase a scenario")
    .option(...YES_FLAG)
    .action(remove);
  remoteCommand(program, "policies", "list the policies that the service has").action(policies);
}
