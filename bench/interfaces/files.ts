/** The commands that need no service. */
import { join } from "node:path";
import { printTable } from "../support/table.ts";
import { LOG_FORMATS, writeArms, writeLog } from "./inputs.ts";
import { beside, edgebandit, figure, node, race } from "./timing.ts";

const FIXED = ["--policy", "logged", "uniform", "always:arm0", "always:arm1"];

/** Takes a file's lines apart, and does nothing with them. */
const BARE_READ = `require("readline").createInterface(require("fs").createReadStream(process.argv[1]))
  .on("line", (line) => (line[0] === "{" ? JSON.parse(line) : line.split(",")))`;

async function startUp(folder: string): Promise<void> {
  const commands = [["--help"], ["--version"], ["stats", "--help"], ["evaluate", "--help"], ["deploy", "--help"]];
  let projects = 0;
  const [bare, init, ...times] = await race(
    [
      () => node("-e", "0"),
      () => edgebandit("init", join(folder, `project${projects++}`)),
      ...commands.map((words) => () => edgebandit(...words)),
    ],
    9,
  );
  printTable(
    ["Start-up", "ms", "`node -e 0`", "Ratio"],
    [
      ...commands.map((words, i) => [`\`${words.join(" ")}\``, ...beside(times[i], bare)]),
      ["`init`", ...beside(init, bare)],
    ],
  );
}

export async function measure(folder: string): Promise<void> {
  await startUp(folder);
  const rows: string[][] = [];
  const read = async (label: string, size: number, path: string, ...words: string[]): Promise<void> => {
    const [{ cpuMs, megabytes }, bare] = [await edgebandit(...words), await node("-e", BARE_READ, path)];
    rows.push([label, figure(size), ...beside(cpuMs, bare.cpuMs), figure(megabytes)]);
  };
  const log = join(folder, "log");
  for (const format of Object.keys(LOG_FORMATS) as (keyof typeof LOG_FORMATS)[]) {
    for (const size of format === "Table" ? [100, 100_000, 1_000_000] : [100, 100_000]) {
      await read(
        `\`evaluate\`, four fixed policies: ${format}`,
        size,
        await writeLog(log, format, size),
        "evaluate",
        log,
        ...FIXED,
      );
    }
  }
  for (const size of [100, 100_000]) {
    await read("`evaluate`, with `auto` learning: Table", size, await writeLog(log, "Table", size), "evaluate", log);
    const once = ["--label", "arm", "--policy", "thompson", "--runs", "1"];
    await read("`simulate`, one run of `thompson`: Table", size, log, "simulate", log, ...once);
  }
  for (const ending of ["csv", "json"]) {
    for (const size of [10, 50_000]) {
      const path = await writeArms(join(folder, `arms.${ending}`), size);
      await read(
        `\`arms load --dry-run\`: ${ending.toUpperCase()}`,
        size,
        path,
        "arms",
        "load",
        "s",
        path,
        "--dry-run",
      );
    }
  }
  printTable(["Command", "Rows", "CPU ms", "Splitting the lines", "Ratio", "Peak MB"], rows);

  const worlds: string[][] = [];
  for (const world of ["covers", "offers", "arms-300"]) {
    const run = (rounds: string) => edgebandit("simulate", world, "--runs", "1", "--rounds", rounds);
    const [small, large] = [await run("5000"), await run("50000")];
    worlds.push([world, ...beside(large.cpuMs, small.cpuMs)]);
  }
  printTable(["`simulate`, three policies", "50,000 rounds, CPU ms", "5,000 rounds", "Ratio"], worlds);
}
