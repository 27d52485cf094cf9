import { Catalogue, type Entry } from "../core/catalogue.ts";
import { addToGroup } from "../core/group.ts";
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
  const wasListed = ({ row, since }: Entry): boolean => since <= before.version && !before.inRow(row)?.adopted;
  const added = after.notIn(before).flatMap((entry) => (entry.adopted || wasListed(entry) ? [] : entry.arm.id));
  const were = before
    .notIn(after)
    .flatMap(({ arm, row, since, adopted }) => (adopted ? [] : { arm: { ...arm, payload: undefined }, row, since }));
  if (added.length + were.length > 0)
    records.write<Undo>(PREFIX + sortable(after.version), { time, change: JSON.stringify([were, added]) });
}

/** The owner's arms at earlier versions, without the payloads of those that have changed. It reads each change once. */
export class ArmHistory {
  readonly #ledger: Ledger;
  /** The changes after this version have been read. */
  #read = Infinity;
  /** What each change found under an id, latest first. */
  readonly #before = new Map<string, { readonly version: number; readonly entry?: Entry }[]>();
  /** By item, the ids of arms that it had before some change. Every id is also under `undefined`. */
  readonly #former = new Map<string | undefined, Set<string>>();
  #whole: Catalogue | undefined;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** With `item`, other items' arms may be left out, so that the cost does not grow with the catalogue. */
  at(version: number, item?: string): Catalogue {
    const { catalogue } = this.#ledger;
    this.#readAfter(version);
    if (this.#before.size === 0) return catalogue;
    if (item !== undefined) return this.#undone(catalogue.items.get(item) ?? [], version, item);
    if (this.#whole?.version !== version) this.#whole = this.#undone(catalogue.entries, version);
    return this.#whole;
  }

  #undone(present: readonly Entry[], version: number, item?: string): Catalogue {
    const ids = new Set([...present.map(({ arm }) => arm.id), ...(this.#former.get(item) ?? [])]);
    const entries = [...ids].flatMap((id) => {
      const next = this.#before.get(id)?.findLast((change) => change.version > version);
      return (next ? next.entry : this.#ledger.catalogue.get(id)) ?? [];
    });
    return new Catalogue(entries, version);
  }

  #readAfter(version: number): void {
    if (version >= this.#read) return;
    const { store, records } = this.#ledger;
    const until = PREFIX + (this.#read === Infinity ? LAST : sortable(this.#read + 1));
    for (const key of store.keys(PREFIX + sortable(version + 1), until, Infinity, true)) {
      const [were, added]: [Entry[], string[]] = JSON.parse((records.read<Undo>(key) as Undo).change);
      const changed = Number(key.slice(PREFIX.length));
      for (const id of added) this.#note(id, changed);
      for (const entry of were) this.#note(entry.arm.id, changed, entry);
    }
    this.#read = version;
  }

  #note(id: string, version: number, entry?: Entry): void {
    addToGroup(this.#before, id, { version, entry });
    if (!entry) return;
    for (const item of [undefined, entry.arm.item])
      this.#former.set(item, (this.#former.get(item) ?? new Set()).add(id));
  }
}

/** An isolate that cannot reach the object decides on old arms for a while, so a change is kept for a day past the last decision before it. */
export function dropChangesBefore({ store, records }: Ledger, time: number): void {
  for (const key of keysUnder(store, PREFIX, 100)) {
    if ((records.read<Undo>(key)?.time ?? 0) + DAY_MS >= time) return;
    records.delete(key);
  }
}
