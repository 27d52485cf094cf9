import { type InputError, quote } from "../core/input.ts";
import type { Features } from "../core/json.ts";
import { FORMULA } from "./csv-export.ts";
import { lineError, onLine } from "./lines.ts";
import { readNumeral } from "./numerals.ts";
import { type Column, MISSING } from "./table-layout.ts";

const FLAGS = new Map([
  ["true", 1],
  ["yes", 1],
  ["false", 0],
  ["no", 0],
]);

/** One line of data. Whatever cannot be read throws an InputError that names the line and the column. */
export class Row {
  readonly line: number;
  readonly #cells: readonly string[];
  readonly #table: { readonly source: string; readonly delimiter: string };

  constructor(table: { source: string; delimiter: string }, line: number, cells: readonly string[]) {
    this.#table = table;
    this.line = line;
    this.#cells = cells;
  }

  error(problem: string): InputError {
    return lineError(this.#table.source, this.line, problem);
  }

  /** Runs a check that knows nothing of tables, and adds this row's line to its complaint. */
  checked<Value>(check: () => Value): Value {
    return onLine(this.#table.source, this.line, check);
  }

  /** The cell, trimmed and perhaps empty, without the apostrophe that kept it from running as a formula. */
  text({ index }: Column): string {
    const cell = this.#cells[index].trim().normalize();
    return cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell;
  }

  required(column: Column): string {
    const text = this.text(column);
    if (text === "") throw this.error(`${column.name} is empty; fill it in or delete the row`);
    return text;
  }

  /** A number from `min` to `max`. Yes and true are 1; no and false are 0. */
  number(column: Column, min = -Number.MAX_VALUE, max = Number.MAX_VALUE): number {
    const text = this.required(column);
    const numeral = this.#numeral(text, column);
    const value = Number.isNaN(numeral) ? FLAGS.get(text.toLowerCase()) : numeral;
    if (value === undefined) throw this.error(`${column.name} must be a number, but is ${quote(text)}`);
    if (value < min || value > max) throw this.error(`${column.name} must be from ${min} to ${max}, but is ${text}`);
    return value;
  }

  /** A whole number from 0 up. Being whole, 3,052 and 3.052 can only be thousands. */
  count(column: Column): number {
    const text = this.text(column);
    const grouped = /^[1-9]\d{0,2}[.,]\d{3}$/.test(text) && text.at(-4) !== column.mark;
    const value = grouped ? Number(text.replace(/\D/, "")) : this.number(column, 0, Number.MAX_SAFE_INTEGER);
    if (!Number.isInteger(value)) throw this.error(`${column.name} must be a whole number, but is ${text}`);
    return value;
  }

  /** The cell as a feature: a number, a boolean or text, or undefined if it is missing. */
  value(column: Column): string | number | boolean | undefined {
    const text = this.text(column);
    if (text === "") return undefined;
    if (!column.numeric) return /^(true|false)$/i.test(text) ? text.length === "true".length : text;
    const value = this.#numeral(text, column);
    if (Number.isFinite(value)) return value;
    return MISSING.test(text) ? undefined : text;
  }

  /** These columns as a context, or as an arm's features. */
  features(columns: readonly Column[]): Features {
    const features: Record<string, string | number | boolean> = {};
    for (const column of columns) {
      const value = this.value(column);
      if (value !== undefined) features[column.name] = value;
    }
    return features;
  }

  #numeral(text: string, { name, mark }: Column): number {
    const first = readNumeral(text, mark ?? ".");
    if (mark && !Number.isNaN(first)) return first;
    const second = readNumeral(text, mark === "," ? "." : ",");
    if (Number.isNaN(first)) return second;
    // Where decimals take a comma, spreadsheets separate cells by semicolons. Elsewhere 1.234 means what it says.
    if (Number.isNaN(second) || first === second || (this.#table.delimiter !== ";" && text.includes("."))) return first;
    throw this.error(`${name} ${quote(text)} may be ${first} or ${second}; add --decimal point or --decimal comma`);
  }
}
