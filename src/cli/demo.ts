import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { Random } from "../core/random.ts";
import { Connection } from "./connection.ts";
import { createAudiences, visitAll } from "./demo-visitors.ts";
import { Failure } from "./exit.ts";
import { wholeFlag } from "./flags.ts";
import { readVariables } from "./line-files.ts";

const TICK_MS = 100;

function welcome(url: string, key: string): string {
  return `
Simulated visitors are arriving. Watch them teach it:

  ${url}/#/scenarios/home-cover
  Admin key: ${key}

In home-cover, phones prefer "night" and desktops "dawn". The service has not been told.
The key and the data are thrown away when you press Ctrl+C.
`;
}

/** Runs `edgebandit dev` in a folder of its own, so that no real scenario meets a simulated visitor. */
async function demo({ port }: { port?: number }): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "edgebandit-demo-"));
  const flags = [
    "--log-level",
    "error",
    "--inspector-port",
    "0",
    ...(port === undefined ? [] : ["--port", String(port)]),
  ];
  const service = spawn(process.execPath, [process.argv[1], "dev", "--cwd", folder, ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let running = true;
  const stop = (): void => {
    running = false;
    service.kill();
  };
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, stop);
  const ended = new Promise((resolve) => service.on("exit", resolve));
  const url = await new Promise<string | undefined>((resolve) => {
    ended.then(() => resolve(undefined));
    createInterface(service.stdout).on(
      "line",
      (line) => line.includes(" is running at ") && resolve(line.split(" ").at(-1)),
    );
  });

  try {
    if (!url) throw new Failure("the service did not start; if its port is taken, pass another with --port");
    const adminKey = readVariables(join(folder, ".dev.vars")).ADMIN_KEY;
    const connection = new Connection({ url, adminKey });
    await createAudiences(connection);
    console.log(welcome(url, adminKey));
    const random = new Random(1);
    while (running) await Promise.all([visitAll(connection, random), sleep(TICK_MS)]);
  } catch (error) {
    if (running) throw error;
  } finally {
    stop();
    await ended;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function register(program: Command): void {
  program
    .command("demo")
    .description("run the service with simulated visitors, and watch it learn")
    .option("--port <number>", "default: 8787, or the next that is free", wholeFlag(0, 65_535))
    .action(demo);
}
