import type { Log, LoggedEvent } from "../wire/event.ts";
import { readDsjson } from "./dsjson.ts";
import { readJsonLines } from "./json-lines.ts";
import { type LogTableOptions, openLogTable } from "./log-table.ts";
import { foldName } from "./table-layout.ts";
import { readOpening, readText, type TextFile } from "./text-file.ts";

export type LogFile = Log & AsyncIterable<LoggedEvent>;

async function* without(events: AsyncIterable<LoggedEvent>, ignore: readonly string[]): AsyncGenerator<LoggedEvent> {
  const names = new Set(ignore.map(foldName));
  for await (const event of events) {
    const kept = Object.entries(event.context ?? {}).filter(([name]) => !names.has(foldName(name)));
    yield { ...event, context: Object.fromEntries(kept) };
  }
}

/** Which reader suits a file that opens like this; none for a table. DSJSON may open with lines that are not JSON. */
function jsonReader(opening: string): typeof readJsonLines | undefined {
  const first = /^[ \t]*\{.*/m.exec(opening)?.[0] ?? "";
  try {
    const fields = JSON.parse(first);
    if ("arm" in fields) return readJsonLines;
    if ("c" in fields || "RewardValue" in fields) return readDsjson;
  } catch {
    // The line is longer than the opening, or is broken, which the reader will say.
    if (/"(_label_cost|_multi)"/.test(first)) return readDsjson;
  }
  return /^\s*(\[\s*)?\{/.test(opening) ? readJsonLines : undefined;
}

/** A log in a file: a table, our JSON Lines or DSJSON, told apart by content. Each iteration streams it afresh. */
export async function openLogFile(file: TextFile, options: LogTableOptions = {}): Promise<LogFile> {
  const { ignore = [] } = options;
  const trimmed = (read: () => AsyncGenerator<LoggedEvent>): LogFile => ({
    [Symbol.asyncIterator]: ignore.length > 0 ? () => without(read(), ignore) : read,
  });
  const reader = jsonReader(await readOpening(file));
  if (reader) return trimmed(() => reader(readText(file), file.name));
  const { table, eventIn, armIn } = await openLogTable(file, options);
  const read = (): AsyncGenerator<LoggedEvent> => table.read(eventIn);
  return armIn ? { [Symbol.asyncIterator]: read, shown: () => table.read(armIn) } : trimmed(read);
}
