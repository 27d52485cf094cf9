import type { Arm } from "./arm.ts";
import { addToGroup, groupBy } from "./group.ts";

/** An arm and where its state lives. Entries never change, so what is derived from one may be cached by identity. */
export interface Entry {
  readonly arm: Arm;
  /** Its index in every per-arm array, kept for as long as the arm exists; NO_ROW if nothing is known of it yet. */
  readonly row: number;
  /** The catalogue version that added it. An arm that is removed and added again starts afresh. */
  readonly since: number;
  /** Met in a request rather than listed by the owner. It is served only to requests that pass it again. */
  readonly adopted?: boolean;
  /** It has not changed since this version. */
  readonly edited?: number;
}

export const NO_ROW = -1;

const hasItem = ({ arm }: Entry): boolean => arm.item !== undefined;
const itemOf = ({ arm }: Entry): string => arm.item as string;

/** The arms of a scenario at one version. Immutable: revision.ts makes the next. */
export class Catalogue {
  readonly version: number;
  /** The owner's arms in the owner's order, then the adopted ones, least recent first. */
  readonly entries: readonly Entry[];
  /** How many are the owner's. */
  readonly listedCount: number;
  /** One more than the highest row in use. */
  readonly rows: number;
  /** What its arms take when stored. */
  readonly bytes: number;
  #places?: Int32Array;
  #byId?: Map<string, Entry>;
  #byItem?: Map<string, Entry[]>;

  constructor(entries: readonly Entry[] = [], version = 0, bytes = 0) {
    this.entries = entries;
    this.version = version;
    this.bytes = bytes;
    this.listedCount = entries.findLastIndex(({ adopted }) => !adopted) + 1;
    this.rows = entries.reduce((rows, { row }) => Math.max(rows, row + 1), 0);
  }

  /** The owner's arms. */
  get listed(): Arm[] {
    return this.entries.slice(0, this.listedCount).map(({ arm }) => arm);
  }

  get(id: string): Entry | undefined {
    this.#byId ??= new Map(this.entries.map((entry) => [entry.arm.id, entry]));
    return this.#byId.get(id);
  }

  inRow(row: number): Entry | undefined {
    const place = this.placeOf(row);
    return place < 0 ? undefined : this.entries[place];
  }

  /** Where a row's arm is among the entries, or -1. */
  placeOf(row: number): number {
    this.#places ??= this.#findPlaces();
    return row >= 0 && row < this.rows ? this.#places[row] : -1;
  }

  /** The arms of each item, in the owner's order. The items themselves are in no order. */
  get items(): ReadonlyMap<string, readonly Entry[]> {
    this.#byItem ??= groupBy(this.entries.filter(hasItem), itemOf);
    return this.#byItem;
  }

  /** The entries that an earlier version did not have: whatever their rows held must be cleared. */
  addedSince(version: number): Entry[] {
    return this.entries.filter(({ since }) => since > version);
  }

  /** The entries that `other` lacks, or has in another form. */
  notIn(other: Catalogue): Entry[] {
    return this.entries.filter((entry) => other.inRow(entry.row) !== entry);
  }

  /** A later version. It takes over this one's indexes, which are far cheaper to mend than to build. */
  succeededBy(entries: readonly Entry[], version: number, bytes: number): Catalogue {
    const next = new Catalogue(entries, version, bytes);
    const [byId, byItem] = [this.#byId, this.#byItem];
    if (!byId && !byItem) return next;
    this.#byId = this.#byItem = undefined;
    const [gone, come] = [this.notIn(next), next.notIn(this)];
    if (gone.length + come.length > entries.length / 2) return next;
    for (const { arm } of gone) byId?.delete(arm.id);
    for (const entry of come) byId?.set(entry.arm.id, entry);
    next.#byId = byId;
    if (byItem && next.#keepsOrderOf(this)) next.#mendItems(byItem, gone.filter(hasItem), come.filter(hasItem));
    return next;
  }

  #findPlaces(): Int32Array {
    const places = new Int32Array(this.rows).fill(-1);
    for (let place = 0; place < this.entries.length; place++) places[this.entries[place].row] = place;
    return places;
  }

  #keepsOrderOf(earlier: Catalogue): boolean {
    let last = -1;
    for (let i = 0; i < this.listedCount; i++) {
      const place = earlier.placeOf(this.entries[i].row);
      if (place < 0 || earlier.entries[place] !== this.entries[i]) continue;
      if (place < last) return false;
      last = place;
    }
    return true;
  }

  #mendItems(byItem: Map<string, Entry[]>, gone: readonly Entry[], come: readonly Entry[]): void {
    const items = new Set([...gone, ...come].map(itemOf));
    for (const item of items)
      byItem.set(item, byItem.get(item)?.filter((entry) => this.inRow(entry.row) === entry) ?? []);
    for (const entry of come) addToGroup(byItem, itemOf(entry), entry);
    for (const item of items) {
      const arms = byItem.get(item)?.sort((a, b) => this.placeOf(a.row) - this.placeOf(b.row));
      if (!arms?.length) byItem.delete(item);
    }
    this.#byItem = byItem;
  }
}
