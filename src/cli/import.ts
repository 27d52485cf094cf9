import type { Command } from "commander";
import { plural } from "../core/format.ts";
import { onDisk } from "../files/disk.ts";
import { type ImportOptions, importFile } from "../remote/import-file.ts";
import { Connection } from "./connection.ts";
import { addLogFlags } from "./file-flags.ts";
import { Progress } from "./progress.ts";
import { type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

const HELP = `
A log has the columns arm, reward and probability, and the others are the context; JSON Lines and DSJSON work too.
Totals have the columns arm, decisions and reward. Run it again after a failure, or after the file has grown:
rows that were taken count once.`;

async function run(name: string, file: string, flags: RemoteFlags & ImportOptions): Promise<void> {
  let progress = new Progress("Rows checked");
  const onProgress = (done: number, total?: number): void => {
    if (done === 0) {
      progress.finish();
      progress = new Progress("Importing", total);
    }
    progress.update(done);
  };
  const result = await importFile(new Connection(flags), name, onDisk(file), { ...flags, onProgress }).finally(() =>
    progress.finish(),
  );
  const noun = result.kind === "totals" ? "total" : "choice";
  const lines = [`Imported ${plural(result.imported, noun)} into ${name}.`];
  if (result.repeated > 0) lines.push(`It already had ${plural(result.repeated, noun)}.`);
  if (result.skipped > 0) lines.push(`Passed over ${plural(result.skipped, noun)} of arms that it lacks.`);
  show(flags, result, lines.join(" "));
}

export function register(program: Command): void {
  const command = remoteCommand(
    program,
    "import <scenario> <file>",
    "start a scenario from a log, or from totals per arm",
  )
    .option("--skip-unknown", "pass over arms that the scenario lacks")
    .optionsGroup("Reading a table:")
    .option("--decisions <column>", 'for totals, the column of how often each arm was shown (default: "decisions")');
  addLogFlags(command).addHelpText("after", HELP).action(run);
}
