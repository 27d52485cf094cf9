import type { Arm } from "./arm.ts";
import { Catalogue, type Entry } from "./catalogue.ts";

/** A catalogue as it is stored and sent: whole, or for a reader that has an earlier version. */
export interface StoredCatalogue {
  readonly version: number;
  readonly bytes: number;
  readonly listed: number;
  /** Every entry's row, as runs of neighbouring rows: the first of one, and its length. */
  readonly order: Int32Array;
  /** The arms that the reader may lack, in order. JSON text, because that is the quickest way to read 50,000 objects. */
  readonly arms: string;
  readonly rows: Int32Array;
  readonly since: Int32Array;
}

/** For a reader that has the version `known` or any later one. */
export function storeCatalogue({ entries, version, bytes, listedCount }: Catalogue, known = 0): StoredCatalogue {
  const order: number[] = [];
  const changed: Entry[] = [];
  let next = -1;
  for (const entry of entries) {
    if (entry.row === next) order[order.length - 1]++;
    else order.push(entry.row, 1);
    next = entry.row + 1;
    if ((entry.edited ?? version) > known) changed.push(entry);
  }
  return {
    version,
    bytes,
    listed: listedCount,
    order: new Int32Array(order),
    arms: JSON.stringify(changed.map(({ arm }) => arm)),
    rows: Int32Array.from(changed, ({ row }) => row),
    since: Int32Array.from(changed, ({ since }) => since),
  };
}

export function restoreCatalogue(stored: StoredCatalogue, known = new Catalogue()): Catalogue {
  const { version, bytes, listed, order, rows, since } = stored;
  const arms: Arm[] = JSON.parse(stored.arms);
  const entries: Entry[] = [];
  let next = 0;
  for (let run = 0; run < order.length; run += 2) {
    for (let row = order[run]; row < order[run] + order[run + 1]; row++) {
      const entry =
        next < rows.length && rows[next] === row
          ? { arm: arms[next], row, since: since[next++], adopted: entries.length >= listed, edited: version }
          : known.inRow(row);
      if (!entry) throw new Error("A change of the arms came without the catalogue that it changes.");
      entries.push(entry);
    }
  }
  return known.succeededBy(entries, version, bytes);
}
