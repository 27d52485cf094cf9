import { InputError, quote } from "../core/input.ts";
import { readRecords } from "./csv-records.ts";
import { type Column, findLayout, foldName, type Layout } from "./table-layout.ts";
import { Row } from "./table-row.ts";
import { readOpening, readText, type TextFile } from "./text-file.ts";

export interface TableOptions {
  /** Names that the header may have. They help to tell it from a title; none has to be there. */
  readonly expect?: readonly string[];
  /** Needed only when the file itself does not show whether 1,234 is above a thousand. */
  readonly decimal?: "point" | "comma";
}

const TOTAL = /^\s*(grand )?(totals?|sum):?\s*$/i;

/** A CSV file as people save them. Iterating streams its rows, and may be repeated. */
export class Table implements AsyncIterable<Row> {
  readonly source: string;
  readonly delimiter: string;
  readonly columns: readonly Column[];
  readonly #file: TextFile;
  readonly #layout: Layout;

  private constructor(file: TextFile, layout: Layout) {
    this.#file = file;
    this.source = file.name;
    this.delimiter = layout.delimiter;
    this.columns = layout.columns;
    this.#layout = layout;
  }

  static async open(file: TextFile, { expect = [], decimal }: TableOptions = {}): Promise<Table> {
    const mark = decimal && (decimal === "point" ? "." : ",");
    return new Table(file, findLayout(file.name, await readOpening(file), expect, mark));
  }

  /** The column with the first of these names that the table has. */
  find(...names: string[]): Column | undefined {
    return names.flatMap((name) => this.columns.filter((column) => foldName(column.name) === foldName(name)))[0];
  }

  /** Like `find`, but its absence is an error, which ends with `advice`. */
  column(name: string, advice?: string): Column {
    const column = this.find(name);
    if (column) return column;
    const names = this.columns.slice(0, 30).map(({ name }) => quote(name));
    const found = `line ${this.#layout.preamble} names ${names.join(", ")}${this.columns.length > 30 ? ", …" : ""}`;
    throw new InputError(`${this.source} has no column ${quote(name)} (${found})${advice ? `; ${advice}` : ""}`);
  }

  /** Every column but those that are `taken`, and those named in `ignore`, which must exist. */
  others(taken: readonly (Column | undefined)[], ignore: readonly string[] = []): Column[] {
    const left = new Set([...taken, ...ignore.map((name) => this.column(name))]);
    return this.columns.filter((column) => !left.has(column));
  }

  [Symbol.asyncIterator](): AsyncGenerator<Row> {
    return this.read((row) => row);
  }

  /** Streams what `convert` makes of each row. */
  async *read<Item>(convert: (row: Row) => Item): AsyncGenerator<Item> {
    const { delimiter, preamble, width } = this.#layout;
    const needed = (this.columns.at(-1)?.index ?? 0) + 1;
    let count = 0;
    // A row that starts with "Total" is data if more rows follow it.
    let suspect: Row | undefined;
    let totalIsData = false;
    for await (const records of readRecords(readText(this.#file), this.source, delimiter)) {
      for (const { cells, line } of records) {
        const first = cells.find(isFilled);
        if (++count <= preamble || first === undefined) continue;
        const row = new Row(this, line, cells);
        if (cells.length < needed || (cells.length > width && cells.slice(width).some(isFilled))) {
          const advice =
            cells.length > width ? `put quotes around a cell that holds ${quote(delimiter)}` : "fill or delete it";
          throw row.error(`the header has ${width} cells and this row has ${cells.length}; ${advice}`);
        }
        if (suspect) {
          yield convert(suspect);
          suspect = undefined;
          totalIsData = true;
        }
        if (!totalIsData && TOTAL.test(first)) suspect = row;
        else yield convert(row);
      }
    }
    if (suspect) throw suspect.error("this looks like a row of totals; delete it");
  }
}

function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}
