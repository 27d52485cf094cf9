import type { Entry } from "../catalogue.ts";
import { grown } from "../maths.ts";
import { touch } from "../touched.ts";

/**
 * A few numbers for every arm, all 0 at first. Each row remembers whose it is, so an arm that inherits
 * the row of a removed one starts from zeros. Only the rows that `writeAt` or `writeAll` gave out are stored again.
 */
export interface ArmTable {
  readonly width: number;
  values: Float64Array;
}

export function newArmTable(width: number): ArmTable {
  return { width, values: new Float64Array(2 * (width + 1)) };
}

/** Where an arm's numbers start in `values`, for reading. Arms that were never written share a row of zeros at 0. */
export function readAt({ width, values }: ArmTable, { row, since }: Entry): number {
  const at = (row + 2) * (width + 1);
  return row >= 0 && at + width < values.length && values[at + width] === since + 1 ? at : 0;
}

/** The same for writing; it may replace `values`. What is written for an arm with no row is never read. */
export function writeAt(table: ArmTable, { row, since }: Entry): number {
  const { width } = table;
  const at = (row + 2) * (width + 1);
  table.values = touch(grown(table.values, at + width + 1), at, width + 1);
  if (row < 0 || table.values[at + width] !== since + 1) {
    table.values.fill(0, at, at + width);
    table.values[at + width] = since + 1;
  }
  return at;
}

/** The numbers of all arms, for a change to many of them at once. */
export function writeAll({ values }: ArmTable): Float64Array {
  return touch(values);
}
