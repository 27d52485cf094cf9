/**
 * Every interface that users call, on a small and a large input, beside the least that could do the same job.
 * After a build: tsx bench/interfaces.ts [PART...]. Each part takes a minute or two; `console` needs Chromium.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PARTS = ["library", "files", "commands", "callers", "console"];

const asked = process.argv.slice(2);
if (!asked.every((part) => PARTS.includes(part))) throw new Error(`The parts are ${PARTS.join(", ")}.`);
for (const part of asked.length > 0 ? asked : PARTS) {
  const folder = mkdtempSync(join(tmpdir(), "edgebandit-bench-"));
  try {
    await (await import(`./interfaces/${part}.ts`)).measure(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
