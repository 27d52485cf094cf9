import { unpack } from "../core/codec.ts";

/** Ordered, durable bytes: SQLite in a scenario's object, a map in the library and the fault simulation. */
export interface Store {
  get(key: string): Uint8Array | undefined;
  put(key: string, value: Uint8Array): void;
  delete(key: string): void;
  /** Keys from `from` up to but not including `until`, in order, or from the far end if `reverse`. */
  keys(from: string, until: string, limit: number, reverse?: boolean): string[];
  clear(): void;
  /** Undoes every write of `work` if it throws. */
  transaction<Result>(work: () => Result): Result;
  /** The space in use. */
  bytes(): number;
}

/** Sorts after every key that starts with a given prefix. */
export const LAST = "\uffff";

/** Keys from here on are no part of the scenario, and so of no backup. */
export const OUTSIDE = "~";

/** The value of a record whose key says everything. */
export const NOTHING = new Uint8Array(1);

/** A packed value, straight from the store. */
export function readValue<Value>(store: Store, key: string): Value | undefined {
  const bytes = store.get(key);
  return bytes && unpack<Value>(bytes);
}

/** The keys that start with `prefix`, in order. */
export function keysUnder(store: Store, prefix: string, limit = Infinity): string[] {
  return store.keys(prefix, prefix + LAST, limit);
}

/** A whole number as a part of a key that sorts in numeric order. */
export function sortable(whole: number): string {
  return String(Math.max(0, whole)).padStart(13, "0");
}
