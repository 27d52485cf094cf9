/** A project's small files of lines, such as .dev.vars and .gitignore. One that is not there reads as empty. */
import { appendFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { textOnDisk } from "../files/disk.ts";

export function readVariables(path: string): Record<string, string> {
  return parseEnv(textOnDisk(path)) as Record<string, string>;
}

export function appendLines(path: string, lines: readonly string[], mode?: number): void {
  if (lines.length === 0) return;
  const unfinished = /[^\n]$/.test(textOnDisk(path));
  appendFileSync(path, `${unfinished ? "\n" : ""}${lines.join("\n")}\n`, { mode });
}
