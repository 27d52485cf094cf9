import Papa from "papaparse";
import { lineBlocks, lineError, type Text } from "./lines.ts";

const MOST_RECORD_CHARACTERS = 16 * 1024 * 1024;

/** Typed quotes as CSV has them: with no space before a quoted cell, and a cell such as `"Big" sale` quoted whole. */
function withStrictQuotes(text: string, delimiter: string): string {
  if (!text.includes('"')) return text;
  const cell = new RegExp(`(^|[${delimiter}]) *("[^"]*(?:""[^"]*)*"?)([^${delimiter}\\n]*)`, "gm");
  return text.replace(cell, (_, before: string, quoted: string, after: string) =>
    after.trim() === "" || quoted.includes("\n")
      ? before + quoted + after
      : `${before}"${(quoted + after).replaceAll('"', '""')}"`,
  );
}

export interface CsvRecord {
  readonly cells: readonly string[];
  readonly line: number;
}

interface Split {
  /** Those before the first fault, if there is one. */
  readonly records: string[][];
  readonly faulty: boolean;
  /** The start of a record whose quoted cell goes on past this text. */
  readonly rest: string;
}

/** The records in some whole lines. */
export function splitRecords(lines: string, delimiter: string): Split {
  const text = withStrictQuotes(lines, delimiter);
  const { data, errors, meta }: Papa.ParseResult<string[]> = new Papa.Parser({ delimiter }).parse(text, 0, true);
  return { records: data.slice(0, errors[0]?.row), faulty: errors.length > 0, rest: text.slice(meta.cursor) };
}

/** Streams a file's records, many at a time, each with the line where it starts. */
export async function* readRecords(text: Text, source: string, delimiter: string): AsyncGenerator<CsvRecord[]> {
  let [line, open] = [1, ""];
  for await (const block of lineBlocks(text, source)) {
    const { records, faulty, rest } = splitRecords(open + block, delimiter);
    yield records.map((cells) => {
      const record = { cells, line };
      line += linesOf(cells);
      return record;
    });
    open = rest;
    if (faulty || open.length > MOST_RECORD_CHARACTERS) throw unclosed(source, line);
  }
  if (open !== "") throw unclosed(source, line);
}

function unclosed(source: string, line: number): Error {
  return lineError(source, line, "a quoted cell does not end; check its quotes");
}

function linesOf(cells: readonly string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes("\n")) lines += cell.split("\n").length - 1;
  return lines;
}
