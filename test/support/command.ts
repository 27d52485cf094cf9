import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Runs the built command. It knows of no service unless `env` names one. */
export function edgebandit(
  words: string[],
  env = {},
  cwd?: string,
): Promise<{ code: number; out: string; error: string }> {
  const options = { cwd, env: { ...process.env, ADMIN_KEY: "", EDGEBANDIT_URL: "", ...env } };
  return new Promise((resolve) =>
    execFile(process.execPath, [COMMAND, ...words], options, (failure, out, error) =>
      resolve({ code: failure ? Number(failure.code ?? 1) : 0, out, error }),
    ),
  );
}
