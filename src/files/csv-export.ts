import type { LoggedEvent } from "../wire/event.ts";
import { formatTime } from "./time.ts";

/** `context` and `eligible` are JSON, because a streamed log cannot know all its fields before the first row. */
export const CSV_COLUMNS = [
  "time",
  "id",
  "arm",
  "reward",
  "probability",
  "slot",
  "item",
  "path",
  "weight",
  "context",
  "eligible",
] as const;

export const CSV_HEADER = `${CSV_COLUMNS.join(",")}\n`;

/** Text that a spreadsheet would run as a formula, or would but for its apostrophes. */
export const FORMULA = /^'*\s*[-=+@＝＋－＠]/;

/** An apostrophe keeps text from running as a formula. Text that already has one gets another, to read back the same. */
function cellOf(value: string | number | undefined = ""): string | number {
  if (typeof value === "number") return value;
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Where spreadsheets split on semicolons, one in a visitor's text would start a cell of the visitor's own. */
function jsonCell(value: unknown): string | undefined {
  return JSON.stringify(value)?.replaceAll(";", "\\u003b");
}

/** One event as a row under `CSV_HEADER`, with its line end. */
export function toCsvLine(event: LoggedEvent): string {
  const cells = {
    ...event,
    time: formatTime(event.time),
    context: jsonCell(event.context),
    eligible: jsonCell(event.eligible),
  };
  return `${CSV_COLUMNS.map((column) => cellOf(cells[column])).join(",")}\n`;
}
