#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { report } from "./exit.ts";

/** A command's file adds it to the program. Only the file of the command that was asked for is loaded. */
type Loader = () => Promise<{ register(program: Command): void }>;

/** A key lists the commands that its file registers, with spaces between them. Help shows them in this order. */
const COMMANDS: Record<string, Loader> = {
  dev: () => import("./dev.ts"),
  demo: () => import("./demo.ts"),
  init: () => import("./init.ts"),
  deploy: () => import("./deploy.ts"),
  "scenarios get put set reset delete policies": () => import("./scenarios.ts"),
  arms: () => import("./arms.ts"),
  stats: () => import("./stats.ts"),
  inspect: () => import("./inspect.ts"),
  keys: () => import("./keys.ts"),
  "log lookup erase": () => import("./log.ts"),
  import: () => import("./import.ts"),
  retrain: () => import("./retrain.ts"),
  "backup restore": () => import("./backup.ts"),
  "dead-letters": () => import("./dead-letters.ts"),
  "alerts check webhooks": () => import("./alerts.ts"),
  templates: () => import("./templates.ts"),
  simulate: () => import("./simulate.ts"),
  evaluate: () => import("./evaluate.ts"),
};

/** Help, and the suggestion after a mistyped command, need all of them. */
function loadersFor(word: string): Loader[] {
  if (word === "--version" || word === "-V") return [];
  const asked = Object.keys(COMMANDS).find((names) => names.split(" ").includes(word));
  return asked ? [COMMANDS[asked]] : Object.values(COMMANDS);
}

const { version } = createRequire(import.meta.url)("../../package.json");
const program = new Command("edgebandit")
  .description("Run, inspect and try out a self-tuning bandit service.")
  .version(version)
  .showHelpAfterError("Add --help for usage.")
  .exitOverride();

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : report(error)));

try {
  for (const { register } of await Promise.all(loadersFor(process.argv[2]).map((load) => load()))) register(program);
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
