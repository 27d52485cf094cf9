import type { Command } from "commander";
import { parseJson } from "../core/input.ts";
import { query, scenarioPath } from "../remote/service.ts";
import { printJson } from "./print.ts";
import { ask, type RemoteFlags, remoteCommand } from "./remote-command.ts";

interface InspectFlags extends RemoteFlags {
  readonly range?: string;
  readonly context?: string;
  readonly item?: string;
}

/** What the console draws, as JSON. */
export function register(program: Command): void {
  const inspect = program.command("inspect").description("print what the console shows, as JSON");
  const view = (name: string, description: string, path = name): Command =>
    remoteCommand(inspect, `${name} <scenario>`, description).action(async (scenario: string, flags: InspectFlags) =>
      printJson(await ask(flags, "GET", scenarioPath(scenario, `/${path}${query({ range: flags.range })}`))),
    );
  view("overview", "the leading arm, the policy's state and past alerts");
  view("timeline", "decisions and reward over time").option("--range <range>", "default: all");
  view("segments", "which arms suit which visitors");
  view("history", "what was imported, and whether the model still holds it", "import");
  remoteCommand(inspect, "explain <scenario>", "each arm's chance for one visitor, and why")
    .option("--context <json>", "the visitor's context")
    .option("--item <id>", "only this item's arms")
    .action(async (scenario: string, flags: InspectFlags) => {
      const body = { context: flags.context && parseJson(flags.context), item: flags.item };
      printJson(await ask(flags, "POST", scenarioPath(scenario, "/explain"), body));
    });
  remoteCommand(inspect, "algorithms", "the part that each algorithm has in each scenario").action(
    async (flags: RemoteFlags) => printJson(await ask(flags, "GET", "/v1/algorithms")),
  );
}
