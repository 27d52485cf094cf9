import type { Entry } from "../../core/catalogue.ts";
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

export function editColumn({ records, catalogue }: Ledger, table: TableName, name: string): Float64Array {
  const columns = records.edit<Table>(table, () => []);
  let column = columns.find((known) => known.name === name);
  if (!column) {
    column = { name, values: EMPTY };
    columns.push(column);
  }
  if (column.values.length < catalogue.rows) {
    const grown = new Float64Array(catalogue.rows);
    grown.set(column.values);
    column.values = grown;
  }
  return column.values;
}

export function clearRows({ records }: Ledger, entries: readonly Entry[]): void {
  if (entries.length === 0) return;
  for (const table of TABLES) {
    for (const { values } of records.edit<Table>(table, () => [])) {
      for (const { row } of entries) if (row < values.length) values[row] = 0;
    }
  }
}
