import type { Entry } from "../../core/catalogue.ts";
import { grown } from "../../core/maths.ts";
import { touch } from "../../core/touched.ts";
import type { Ledger } from "../ledger.ts";

/** Named columns of numbers, each with a place for every row of the catalogue. */
type Table = { readonly name: string; values: Float64Array }[];

/** Every table of per-arm numbers, so that a new arm's row can be cleared in all of them. */
const TABLES = ["tally", "delays"] as const;
type TableName = (typeof TABLES)[number];

const EMPTY = new Float64Array(0);

/** A row past the end of the result holds 0. */
export function readColumn({ records }: Ledger, table: TableName, name: string): Float64Array {
  return records.read<Table>(table)?.find((column) => column.name === name)?.values ?? EMPTY;
}

export function addToColumn(
  { records, catalogue }: Ledger,
  table: TableName,
  name: string,
  row: number,
  amount: number,
): void {
  const columns = records.edit<Table>(table, () => []);
  let column = columns.find((known) => known.name === name);
  if (!column) {
    column = { name, values: EMPTY };
    columns.push(column);
  }
  column.values = touch(grown(column.values, catalogue.rows), row, 1);
  column.values[row] += amount;
}

export function clearRows({ records }: Ledger, entries: readonly Entry[]): void {
  if (entries.length === 0) return;
  for (const table of TABLES) {
    for (const { values } of records.edit<Table>(table, () => [])) {
      for (const { row } of entries) if (row < values.length) touch(values, row, 1)[row] = 0;
    }
  }
}
