import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { InputError } from "../core/input.ts";
import { Connection, KEY_FLAG, LOCAL_URL } from "./connection.ts";
import { Failure } from "./exit.ts";
import { printJson } from "./print.ts";

export interface RemoteFlags {
  readonly url?: string;
  readonly adminKey?: string;
  readonly json?: boolean;
  readonly yes?: boolean;
}

export const YES_FLAG = ["-y, --yes", "do not ask first"] as const;

export function addServiceFlags(command: Command): Command {
  return command
    .option("--url <address>", `the service (default: $EDGEBANDIT_URL, or ${LOCAL_URL})`)
    .option(...KEY_FLAG);
}

/** A command that calls a running service. `usage` is its name and arguments. */
export function remoteCommand(parent: Command, usage: string, description: string): Command {
  return addServiceFlags(parent.command(usage).description(description)).option("--json", "print JSON");
}

export function ask<Answer>(flags: RemoteFlags, method: string, path: string, body?: unknown): Promise<Answer> {
  return new Connection(flags).json<Answer>(method, path, body);
}

/** Prints an answer as JSON under `--json`, and otherwise as `text`. */
export function show(flags: RemoteFlags, answer: unknown, text: string): void {
  if (flags.json) printJson(answer ?? {});
  else console.log(text);
}

/** Stops unless the user agrees to something that cannot be undone. */
export async function confirm({ yes }: RemoteFlags, consequence: string): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new InputError(`this ${consequence}; add --yes to go on`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`This ${consequence}. Go on? [y/N] `).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("nothing was changed");
}
