/**
 * A record that grows with the arms is stored in two: a base, and under its own key what has changed since. So a change
 * writes little, adds no row, and leaves nothing to tidy.
 */
import { bytesOf, pack, unpack } from "../core/codec.ts";
import { sum } from "../core/maths.ts";
import { BLOCK, isFollowed, touch } from "../core/touched.ts";
import { largeArraysOf, type Mark, markOf, marksOf, patched, patchesOf, readPatch } from "../wire/patches.ts";
import { readValue, type Store } from "./store.ts";

export function baseKey(key: string): string {
  return `base/${key}`;
}

/** Waking reads both, so the changes stay below this share of the base. */
const LARGEST_CHANGES = 0.25;

/** Decides when to write a base anew: once writing its changes again and again has cost as much as that would. */
export class Rent {
  #paid = 0;

  isTooHigh(changeBytes: number, baseBytes: number): boolean {
    this.#paid += changeBytes;
    if (this.#paid <= baseBytes && changeBytes <= LARGEST_CHANGES * baseBytes) return false;
    this.#paid = 0;
    return true;
  }
}

/** A record whose large per-arm arrays are kept in its base. One without any has no base. */
export class BasedRecord {
  readonly #store: Store;
  readonly #key: string;
  readonly #rent = new Rent();
  /** For the arrays in the base. */
  #marks: Mark[] = [];
  #bytes = 0;

  constructor(store: Store, key: string) {
    this.#store = store;
    this.#key = key;
  }

  read(): unknown {
    const bytes = this.#store.get(this.#key);
    if (!bytes) return undefined;
    this.#bytes = bytes.length;
    let base: Uint8Array[] | undefined;
    return unpack(bytes, (packed) => {
      base ??= readValue<Uint8Array[]>(this.#store, baseKey(this.#key));
      if (!base) throw new Error(`The base of the scenario's ${this.#key} is missing from its store.`);
      const patch = readPatch(packed);
      const array = patched(base, patch);
      this.#marks[patch.copy] = markOf(array);
      for (const block of patch.blocks) touch(array, BLOCK * block, BLOCK);
      return array;
    });
  }

  write(value: unknown): void {
    const arrays = largeArraysOf(value).filter(isFollowed);
    let patches = patchesOf(arrays, this.#marks);
    const baseBytes = sum(arrays.map(({ byteLength }) => byteLength));
    if (arrays.length === 0) {
      if (this.#marks.length > 0) this.#store.delete(baseKey(this.#key));
      this.#marks = [];
    } else if (this.#rent.isTooHigh(sum(arrays.map((array) => (patches.get(array) ?? array).byteLength)), baseBytes)) {
      this.#store.put(baseKey(this.#key), pack(arrays.map(bytesOf), baseBytes + 1024));
      this.#marks = marksOf(arrays);
      patches = patchesOf(arrays, this.#marks);
    }
    const bytes = pack(value, Math.ceil(1.25 * this.#bytes) + 2048, patches);
    this.#store.put(this.#key, bytes);
    this.#bytes = bytes.length;
  }
}
