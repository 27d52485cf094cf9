import { InputError, quote } from "../core/input.ts";
import { splitRecords } from "./csv-records.ts";
import { withLineFeeds } from "./lines.ts";
import { type DecimalMark, isNumeral, provenMark } from "./numerals.ts";

export interface Column {
  readonly name: string;
  readonly index: number;
  /** Whether it holds amounts, as opposed to text or codes such as 00501. */
  readonly numeric: boolean;
  /** Settles cells such as 1,234. Undefined if nothing in the file does. */
  readonly mark: DecimalMark | undefined;
}

/** What a table's first rows say about the rest. */
export interface Layout {
  readonly delimiter: string;
  /** How many records come before the data, the header among them. */
  readonly preamble: number;
  /** The named columns. One with no name, such as a data frame's index, is left out. */
  readonly columns: readonly Column[];
  readonly width: number;
}

/** How statistics packages and spreadsheets write a number that is not there. */
export const MISSING = /^(|-|\?|n\/?a|nan|null|none|#[A-Z/0]+[!?]?)$/i;

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_ROWS = 50;

/** Names match whatever their letter case, and with spaces, _ or - between their words. */
export function foldName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

function commonestWidth(records: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of records.filter((cells) => cells.some(Boolean))) {
    counts.set(length, (counts.get(length) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

interface Reading {
  readonly delimiter: string;
  readonly records: string[][];
  readonly header: number;
  /** How many of the expected names the header has. */
  readonly named: number;
  /** How many records split into the usual number of cells. */
  readonly regular: number;
  readonly width: number;
}

function readWith(opening: string, delimiter: string, expected: readonly string[]): Reading {
  const records = splitRecords(withLineFeeds(`${opening}\n`), delimiter).records.map((cells) =>
    cells.map((cell) => cell.trim()),
  );
  const width = commonestWidth(records);
  const regular = records.filter(({ length }) => length === width);
  const top = records.slice(0, MOST_TITLE_ROWS);
  const matches = top.map((cells) => expected.filter((name) => cells.some((cell) => foldName(cell) === name)).length);
  const named = Math.max(0, ...matches);
  // A title leaves most cells empty, where a header names nearly every column that is in use.
  const used = Array.from({ length: width }, (_, i) => regular.some((cells) => cells[i])).filter(Boolean).length;
  const isFull = (cells: string[]): boolean => cells.filter(Boolean).length >= Math.max(0.75 * used, 1);
  const fullMatch = top.findIndex((cells, i) => matches[i] === named && isFull(cells));
  const header = fullMatch >= 0 || named === 0 ? fullMatch : matches.indexOf(named);
  return { delimiter, records, header, named, regular: width > 1 ? regular.length : 0, width };
}

function holdsAmounts(cells: readonly string[]): boolean {
  const present = cells.filter((cell) => !MISSING.test(cell));
  if (present.some((cell) => /^(0\d+|\d{16,})$/.test(cell))) return false;
  const isNearlyAllNumerals = (texts: readonly string[]): boolean =>
    texts.filter(isNumeral).length >= 0.9 * texts.length;
  // A word such as "unknown" may stand in for many amounts, and is then one among many different cells.
  return isNearlyAllNumerals(present) || isNearlyAllNumerals([...new Set(present)]);
}

/** Finds the separator, the header and each column's kind from a table's opening lines. */
export function findLayout(source: string, opening: string, expected: readonly string[], mark?: DecimalMark): Layout {
  const [{ delimiter, records, header, named }] = DELIMITERS.map((candidate) =>
    readWith(opening, candidate, expected.map(foldName)),
  ).sort((a, b) => b.named - a.named || b.regular - a.regular || b.width - a.width);
  if (opening.trim() === "") throw new InputError(`${source} is empty`);
  if (header < 0) throw new InputError(`${source} has no header; start it with a line of column names`);
  const names = records[header].map((name) => name.normalize());
  if (named === 0 && names.some(isNumeral)) {
    throw new InputError(`${source} line ${header + 1} holds numbers where column names should be; add a header`);
  }
  const folded = names.map(foldName);
  const repeated = names.find((name, i) => name !== "" && folded.indexOf(folded[i]) !== i);
  if (repeated) {
    throw new InputError(`${source} line ${header + 1} has two columns named ${quote(repeated)}; rename one`);
  }

  const samples = names.map((_, i) => records.slice(header + 1).map((cells) => cells[i] ?? ""));
  const numeric = samples.map(holdsAmounts);
  const fileMark = provenMark(samples.filter((_, i) => numeric[i]).flat());
  const columns = names
    .map((name, index) => ({
      name,
      index,
      numeric: numeric[index],
      mark: mark ?? provenMark(samples[index]) ?? fileMark,
    }))
    .filter(({ name }) => name !== "");
  return { delimiter, preamble: header + 1, columns, width: names.length };
}
