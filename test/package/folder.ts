import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { COMMAND } from "../support/command.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** An empty folder that lasts for one test, in which the built command can be run. */
export function newFolder() {
  const path = mkdtempSync(join(tmpdir(), "edgebandit-test-"));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return {
    path,
    read: (name) => readFileSync(join(path, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text);
    },
    run: (args, env = {}) =>
      spawnSync(process.execPath, [COMMAND, ...args], {
        cwd: path,
        env: { ...process.env, ...env },
        encoding: "utf8",
      }),
  };
}
