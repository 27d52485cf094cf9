import { parse } from "../core/input.ts";
import { eventSchema, type LoggedEvent } from "../wire/event.ts";
import { parseObject, readLines, type Text } from "./lines.ts";
import { formatTime, parseTime } from "./time.ts";

/** One event as a line of JSON, with its line end. This format keeps everything. */
export function toJsonLine(event: LoggedEvent): string {
  return `${JSON.stringify({ ...event, time: formatTime(event.time) })}\n`;
}

function eventsOn(line: string): LoggedEvent[] {
  const fields = parseObject(line);
  // Data frames write null for a missing value, and numbers for ids that look like numbers.
  for (const name in fields) if (fields[name] === null) delete fields[name];
  if (typeof fields.arm === "number") fields.arm = String(fields.arm);
  if (typeof fields.id === "number") fields.id = String(fields.id);
  if (typeof fields.time === "string") fields.time = parseTime(fields.time, "time");
  if (Array.isArray(fields.eligible)) {
    fields.eligible = fields.eligible.map((arm) => (typeof arm === "object" ? arm : { id: String(arm) }));
  }
  return [parse(eventSchema, fields)];
}

export function readJsonLines(text: Text, source = "the log"): AsyncGenerator<LoggedEvent> {
  return readLines(text, source, eventsOn);
}
