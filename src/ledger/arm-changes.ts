import { Catalogue, type Entry } from "../core/catalogue.ts";
import type { Ledger } from "./ledger.ts";
import { keysUnder, LAST, sortable } from "./store.ts";
import { DAY_MS } from "./time.ts";

/** How to undo one change of the owner's arms, so that the log can show arms as they were. */
interface Undo {
  readonly time: number;
  /** JSON: the entries that were changed or removed, as they were, and the ids that were added. */
  readonly change: string;
}

const PREFIX = "arm-change/";

export function rememberChange({ records }: Ledger, before: Catalogue, after: Catalogue, time: number): void {
  const differs = ({ arm, adopted }: Entry): boolean => {
    const next = after.get(arm.id)?.arm;
    return !adopted && next !== arm && JSON.stringify(next) !== JSON.stringify(arm);
  };
  const added = after.entries
    .filter(({ arm, adopted }) => !adopted && (before.get(arm.id)?.adopted ?? true))
    .map(({ arm }) => arm.id);
  const were = before.entries.filter(differs).map((entry) => ({ ...entry, arm: { ...entry.arm, payload: undefined } }));
  if (added.length + were.length > 0)
    records.write<Undo>(PREFIX + sortable(after.version), { time, change: JSON.stringify([were, added]) });
}

/** The owner's arms at an earlier version, without the payloads of those that have changed. */
export function catalogueAt({ store, records, catalogue }: Ledger, version: number): Catalogue {
  const keys = store.keys(PREFIX + sortable(version + 1), PREFIX + LAST, Infinity, true);
  if (keys.length === 0) return catalogue;
  const entries = new Map(catalogue.entries.map((entry) => [entry.arm.id, entry]));
  for (const key of keys) {
    const [were, added]: [Entry[], string[]] = JSON.parse(records.read<Undo>(key)?.change ?? "[[],[]]");
    for (const id of added) entries.delete(id);
    for (const entry of were) entries.set(entry.arm.id, entry);
  }
  return new Catalogue([...entries.values()], version);
}

/** An isolate that cannot reach the object decides on old arms for a while, so a change is kept for a day past the last decision before it. */
export function dropChangesBefore({ store, records }: Ledger, time: number): void {
  for (const key of keysUnder(store, PREFIX, 100)) {
    if ((records.read<Undo>(key)?.time ?? 0) + DAY_MS >= time) return;
    records.delete(key);
  }
}
