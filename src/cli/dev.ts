import { spawn } from "node:child_process";
import { watchFile, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import type { Command } from "commander";
import { textOnDisk } from "../files/disk.ts";
import { randomSecret } from "../wire/secrets.ts";
import { report } from "./exit.ts";
import { appendLines, readVariables } from "./line-files.ts";
import { ownConfigPath, packagedConfig, readConfig, withArchive, wranglerScript } from "./project.ts";

const GENERATED_CONFIG = ".edgebandit.dev.json";

function welcome(url: string): string {
  return `
edgebandit is running at ${url}

  Console: ${url}/ (sign in with ADMIN_KEY from .dev.vars)
  Demo:    ${url}/demo/shop and ${url}/demo/shelf

Make a scenario and a first decision:

  . ./.dev.vars
  curl -X PUT ${url}/v1/scenarios/cover -H "Authorization: Bearer $ADMIN_KEY" \\
    -d '{"arms":[{"id":"red","payload":{"src":"/red.jpg"}},{"id":"blue","payload":{"src":"/blue.jpg"}}]}'
  curl ${url}/v1/scenarios/cover/decide -d '{"context":{"device":"mobile"}}'
`;
}

/** Adds whichever secrets the file lacks, and keeps those that it has. */
function ensureDevVars(path: string): void {
  const present = readVariables(path);
  const lines = ["ADMIN_KEY", "SIGNING_KEY"]
    .filter((name) => !present[name])
    .map((name) => `${name}=${randomSecret()}`);
  appendLines(path, lines, 0o600);
}

/** Wrangler keeps its state and looks for .dev.vars beside its configuration, so that is written in this folder. */
function writeConfig(own: string | undefined): void {
  const text = `${JSON.stringify(withArchive(own ? readConfig(own) : packagedConfig()), null, 2)}\n`;
  // Any write restarts a service that is already running here.
  if (textOnDisk(GENERATED_CONFIG) !== text) writeFileSync(GENERATED_CONFIG, text);
}

function folderConfig(): string {
  const own = ownConfigPath();
  writeConfig(own);
  if (own) {
    watchFile(own, { interval: 1000 }, () => {
      try {
        writeConfig(own);
      } catch (error) {
        report(error);
      }
    });
  }
  return GENERATED_CONFIG;
}

function dev(args: string[]): void {
  const wrangler = wranglerScript();
  const options = { config: { type: "string", short: "c" }, cwd: { type: "string" } } as const;
  const { config, cwd } = parseArgs({ args, options, strict: false }).values;
  const start = process.cwd();
  if (typeof cwd === "string") process.chdir(cwd);
  ensureDevVars(join(typeof config === "string" ? dirname(config) : ".", ".dev.vars"));
  const configFlag = config === undefined ? ["--config", folderConfig()] : [];
  const child = spawn(process.execPath, [wrangler, "dev", ...args, ...configFlag, "--var", "DEMO:1"], {
    cwd: start,
    stdio: ["inherit", "inherit", "inherit", "ipc"],
  });
  // Wrangler tells its parent where it listens, which is the only way to know the port when it had to pick one.
  let welcomed = false;
  child.on("message", (message) => {
    const { event, ip, port } = JSON.parse(String(message));
    if (event !== "DEV_SERVER_READY" || welcomed) return;
    welcomed = true;
    console.log(welcome(`http://${ip}:${port}`));
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("exit", (code) => process.exit(code ?? 0));
}

export function register(program: Command): void {
  program
    .command("dev")
    .description("run the whole service on this machine; every argument goes to `wrangler dev`")
    .argument("[wrangler arguments...]")
    .allowUnknownOption()
    .action(dev);
}
