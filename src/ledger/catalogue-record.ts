import type { Catalogue } from "../core/catalogue.ts";
import { pack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { storeCatalogue } from "../core/stored-catalogue.ts";
import { baseKey, Rent } from "./bases.ts";
import type { ScenarioHead } from "./head.ts";
import type { Store } from "./store.ts";

const KEY = "catalogue";
/** A smaller catalogue has no base. */
const LARGE_BYTES = 128 * 1024;

export function checkSize({ bytes }: Catalogue): void {
  if (bytes > LIMITS.catalogueBytes) {
    throw new InputError(
      `arms come to more than ${LIMITS.catalogueBytes} bytes; shorten their payloads or split the scenario`,
      "too_large",
    );
  }
}

/** A scenario's arms in its store. Isolates are sent the same bytes, so publishing them parses nothing. */
export class CatalogueRecord {
  readonly #store: Store;
  readonly #head: ScenarioHead;
  readonly #rent = new Rent();

  constructor(store: Store, head: ScenarioHead) {
    this.#store = store;
    this.#head = head;
  }

  /** What brings a reader with this version up to date. */
  partsAfter(version: number): Uint8Array[] {
    return (version < this.#head.catalogueBase ? [baseKey(KEY), KEY] : [KEY]).map((key) => {
      const bytes = this.#store.get(key);
      if (!bytes) throw new Error("The scenario's catalogue is missing from its store.");
      return bytes;
    });
  }

  write(catalogue: Catalogue): void {
    const head = this.#head;
    const { bytes, version, entries } = catalogue;
    if (bytes < LARGE_BYTES && head.catalogueBase > 0) {
      this.#store.delete(baseKey(KEY));
      head.catalogueBase = 0;
    }
    let changes = pack(storeCatalogue(catalogue, head.catalogueBase));
    if (bytes >= LARGE_BYTES && this.#rent.isTooHigh(changes.length, bytes)) {
      // With no base yet, the changes are the whole.
      if (head.catalogueBase > 0) changes = pack(storeCatalogue(catalogue), bytes);
      this.#store.put(baseKey(KEY), changes);
      head.catalogueBase = version;
      changes = pack(storeCatalogue(catalogue, version));
    }
    this.#store.put(KEY, changes);
    head.catalogueVersion = version;
    head.arms = entries.length;
  }
}
