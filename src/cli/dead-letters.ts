import type { Command } from "commander";
import { plural } from "../core/format.ts";
import { query } from "../remote/service.ts";
import { type Drained, drainDeadLetters } from "../remote/tasks.ts";
import { Connection } from "./connection.ts";
import { EXIT } from "./exit.ts";
import { formatTable } from "./print.ts";
import { Progress } from "./progress.ts";
import { ask, confirm, type RemoteFlags, remoteCommand, show, YES_FLAG } from "./remote-command.ts";

interface Letters {
  readonly count: number;
  readonly letters: { id: string; scenario: string | null; time: string; bytes: number }[];
}

async function list(scenario: string | undefined, flags: RemoteFlags): Promise<void> {
  const answer = await ask<Letters>(flags, "GET", `/v1/dead-letters${query({ scenario })}`);
  const rows = answer.letters.map((letter) => [letter.id, letter.scenario ?? "unreadable", letter.time, letter.bytes]);
  const table = rows.length > 0 ? `\n${formatTable(["id", "scenario", "time", "bytes"], rows)}` : "";
  show(flags, answer, `${plural(answer.count, "dead letter")}.${table}`);
}

function drain(flags: RemoteFlags, how: "replay" | "delete", scenario: string | undefined): Promise<Drained> {
  const progress = new Progress("Letters");
  return progress.during(drainDeadLetters(new Connection(flags), how, scenario, progress.update));
}

export function register(program: Command): void {
  const letters = program
    .command("dead-letters")
    .description("list, replay and delete events that could not be delivered");
  remoteCommand(letters, "list [scenario]", "count them, and list the first").action(list);
  remoteCommand(letters, "replay [scenario]", "deliver them again").action(
    async (scenario: string | undefined, flags: RemoteFlags) => {
      const total = await drain(flags, "replay", scenario);
      show(flags, total, `Delivered ${plural(total.removed, "letter")}; ${total.remaining} still fail.`);
      if (total.remaining > 0) process.exitCode = EXIT.failed;
    },
  );
  remoteCommand(letters, "delete [scenario]", "give them up")
    .option(...YES_FLAG)
    .action(async (scenario: string | undefined, flags: RemoteFlags) => {
      await confirm(flags, "loses the decisions and rewards in the dead letters");
      const total = await drain(flags, "delete", scenario);
      show(flags, total, `Deleted ${plural(total.removed, "letter")}.`);
    });
}
