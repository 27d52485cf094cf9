import { pack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import type { Keeper } from "../ledger/keeper.ts";
import { OUTSIDE, type Store } from "../ledger/store.ts";
import { hold, release } from "./hold.ts";
import { checksum, sealPage } from "./page.ts";

const PAGE_BYTES = 4 * 2 ** 20;
export const PAGE_RECORDS = 5_000;
/** A backup that is abandoned lets the scenario go on after this long. */
const HOLD_MS = 60_000;

/** The backup's id, the page's number, and its first key. */
export type BackupCursor = readonly [id: string, number: number, key: string];

/** One call's worth of the records from one key up to another. `next` is the first key that was left out. */
export function readRecords(
  store: Store,
  from: string,
  until: string,
): { records: [string, Uint8Array][]; next?: string } {
  const records: [string, Uint8Array][] = [];
  let bytes = 0;
  for (const key of store.keys(from, until, PAGE_RECORDS + 1)) {
    const value = store.get(key) as Uint8Array;
    bytes += key.length + value.length;
    if (records.length === PAGE_RECORDS || (bytes > PAGE_BYTES && records.length > 0)) return { records, next: key };
    records.push([key, value]);
  }
  return { records };
}

/** Every page shows the same moment: the head changes with everything else, so its digest proves that nothing has. */
export function backupPage(keeper: Keeper, cursor?: BackupCursor): { page: Uint8Array; next?: BackupCursor } {
  const { store, now } = keeper.surroundings;
  const present = checksum(pack(keeper.ledger.head)).slice(0, 32);
  const [id, number, from] = cursor ?? [present, 0, ""];
  if (id !== present) throw new InputError("the scenario was changed during the backup; start it again", "conflict");
  const { records, next } = readRecords(store, from, OUTSIDE);
  if (next !== undefined) keeper.write(() => hold(store, now() + HOLD_MS));
  else if (cursor) keeper.write(() => release(store));
  const page = sealPage({ id, number, last: next === undefined, records });
  return { page, next: next === undefined ? undefined : [id, number + 1, next] };
}
