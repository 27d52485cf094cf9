import { pack, unpack } from "../core/codec.ts";
import { BasedRecord, baseKey } from "./bases.ts";
import type { Store } from "./store.ts";

/** As stored. Decoded records take a few times as much, and several objects may share one isolate. */
const CACHE_BYTES = 6 * 2 ** 20;
/** What even the smallest record costs in memory, on the same scale. */
const ENTRY_BYTES = 150;

/** A key without a slash names a record that a scenario has one of. Nearly every batch needs those, however large. */
function isResident(key: string): boolean {
  return !key.includes("/");
}

interface Resident {
  readonly record: BasedRecord;
  value?: unknown;
}

/** Decoded rows over a store. However often a record changes in one transaction, it is written once, at the end. */
export class Records {
  readonly #store: Store;
  /** Least recently used first. */
  readonly #cached = new Map<string, { value: unknown; bytes: number }>();
  readonly #resident = new Map<string, Resident>();
  readonly #changed = new Map<string, unknown>();
  readonly #finishers = new Map<string, (value: unknown) => void>();
  #cachedBytes = 0;
  #changedBytes = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  read<Value>(key: string): Value | undefined {
    if (this.#changed.has(key)) return this.#changed.get(key) as Value;
    if (isResident(key)) {
      const resident = this.#residentAt(key);
      resident.value ??= resident.record.read();
      return resident.value as Value | undefined;
    }
    const known = this.#cached.get(key);
    if (known) return this.#remember(key, known.value, known.bytes) as Value;
    const bytes = this.#store.get(key);
    return bytes && (this.#remember(key, unpack(bytes), ENTRY_BYTES + bytes.length) as Value);
  }

  /** The record, or a fresh one, to be changed in place. `finish` runs just before it is stored. */
  edit<Value>(key: string, fresh: () => Value, finish?: (value: Value) => void): Value {
    const value = this.read<Value>(key) ?? fresh();
    if (finish) this.#finishers.set(key, finish as (value: unknown) => void);
    this.write(key, value);
    return value;
  }

  write<Value>(key: string, value: Value): void {
    if (!this.#changed.has(key)) this.#changedBytes += this.#cached.get(key)?.bytes ?? 0;
    this.#changed.set(key, value);
  }

  delete(key: string): void {
    this.#changed.delete(key);
    this.#finishers.delete(key);
    this.#resident.delete(key);
    this.#forget(key);
    this.#store.delete(key);
    if (isResident(key)) this.#store.delete(baseKey(key));
  }

  /** Bounds the memory of a long transaction. Like `flush`, it ends the life of every record from `edit`. */
  flushIfLarge(): void {
    if (this.#changedBytes > CACHE_BYTES / 2) this.#flush([...this.#changed.keys()].filter((key) => !isResident(key)));
  }

  flush(): void {
    this.#flush([...this.#changed.keys()]);
  }

  #flush(keys: readonly string[]): void {
    this.#changedBytes = 0;
    for (const key of keys) {
      const value = this.#changed.get(key);
      this.#finishers.get(key)?.(value);
      this.#finishers.delete(key);
      this.#put(key, value);
      this.#changed.delete(key);
    }
  }

  #put(key: string, value: unknown): void {
    if (isResident(key)) {
      const resident = this.#residentAt(key);
      resident.record.write(value);
      resident.value = value;
      return;
    }
    const bytes = pack(value);
    this.#store.put(key, bytes);
    this.#remember(key, value, ENTRY_BYTES + bytes.length);
  }

  #residentAt(key: string): Resident {
    const resident = this.#resident.get(key) ?? { record: new BasedRecord(this.#store, key) };
    this.#resident.set(key, resident);
    return resident;
  }

  #remember(key: string, value: unknown, bytes: number): unknown {
    this.#forget(key);
    this.#cached.set(key, { value, bytes });
    this.#cachedBytes += bytes;
    if (this.#cachedBytes > CACHE_BYTES) {
      for (const oldest of this.#cached.keys()) {
        if (this.#cachedBytes <= CACHE_BYTES / 2 || oldest === key) break;
        this.#forget(oldest);
      }
    }
    return value;
  }

  #forget(key: string): void {
    this.#cachedBytes -= this.#cached.get(key)?.bytes ?? 0;
    this.#cached.delete(key);
  }
}
