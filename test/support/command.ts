import { spawnSync } from "node:child_process";

/** Runs `edgebandit` from its source. */
export function edgebandit(...words: string[]) {
  const env = { ...process.env, ADMIN_KEY: "", EDGEBANDIT_URL: "" };
  return spawnSync(process.execPath, ["--import", "tsx", "src/cli/main.ts", ...words], { encoding: "utf8", env });
}
