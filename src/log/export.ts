import { CSV_HEADER, toCsvLine } from "../files/csv-export.ts";
import { toDsjsonLine } from "../files/dsjson-export.ts";
import { toJsonLine } from "../files/json-lines.ts";
import { isExposed, type Place, pageAt } from "../ledger/book.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isClosed } from "../ledger/maturity.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { booksIn, type Cursor, isFinal, placesFrom, RowReader } from "./rows.ts";

export const FORMATS = {
  jsonl: { type: "application/x-ndjson", header: "", line: toJsonLine },
  csv: { type: "text/csv; charset=utf-8", header: CSV_HEADER, line: toCsvLine },
  dsjson: { type: "application/x-ndjson", header: "", line: (event: LoggedEvent): string => toDsjsonLine(event) },
};

export type Format = keyof typeof FORMATS;

export interface LogQuery {
  readonly format: Format;
  /** Milliseconds since 1970: `from` is included, and `to` is not. */
  readonly from: number;
  readonly to: number;
  /** Whether to include choices whose reward may still change. */
  readonly open: boolean;
}

export interface LogPage {
  readonly text: string;
  /** Where the next page starts; none after the last. */
  readonly next?: Cursor;
}

const PAGE_CHARACTERS = 2 * 2 ** 20;
const PAGE_CHOICES = 10_000;
/** A pack is filed under the second of its first decision, and stays open for far less than this. */
const PACK_SECONDS = 60;

/** As many lines from a cursor on as one call may hold. */
export function linesFrom(
  ledger: Ledger,
  cursor: Cursor,
  until: number,
  lineOf: (place: Place, reader: RowReader) => string | undefined,
): LogPage {
  const reader = new RowReader(ledger);
  let [text, choices] = ["", 0];
  for (const [place, next] of placesFrom(ledger, cursor, until)) {
    if (text.length >= PAGE_CHARACTERS || ++choices > PAGE_CHOICES) return { text, next };
    if (isExposed(place)) text += lineOf(place, reader) ?? "";
  }
  return { text };
}

export function logPage(ledger: Ledger, { format, from, to, open }: LogQuery, cursor?: Cursor): LogPage {
  const start = cursor ?? [Math.floor(from / 1000) - PACK_SECONDS, 0, 0];
  const { text, next } = linesFrom(ledger, start, Math.ceil(to / 1000), (place, reader) => {
    const { time } = place.line;
    const event = time >= from && time < to && (open || isFinal(place)) ? reader.event(place) : undefined;
    return event && FORMATS[format].line(isFinal(place) ? event : Object.assign(event, { open: true }));
  });
  return { text: cursor ? text : FORMATS[format].header + text, next };
}

/** Where the latest `count` closed choices of a range start, or nothing if the range has no more than that. */
export function latestStart(ledger: Ledger, { from, to }: LogQuery, count: number): Cursor | undefined {
  let left = count;
  for (const book of booksIn(ledger, Math.floor(from / 1000), Math.ceil(to / 1000), true)) {
    for (let number = book.pages.length - 1; number >= 0; number--) {
      const page = pageAt(book, number);
      if (isClosed(page)) left -= page.marks.length;
      if (left < 0) return [book.second, number, -left];
    }
  }
  return undefined;
}
