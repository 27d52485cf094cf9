/** Large arrays as their differences from copies that a reader, the store or an isolate, already has. */
import { bytesOf, pack, unpack } from "../core/codec.ts";
import { BLOCK, blocksSince, isFollowed, LARGE_ARRAY, momentOf } from "../core/touched.ts";

/** Says which array a copy was made of, and when. `null` for one whose writes are not followed. */
export type Mark = readonly [array: string, moment: number] | null;

interface Patch {
  /** The place of the copy among the reader's. */
  readonly copy: number;
  readonly blocks: Int32Array;
  readonly values: Float64Array;
}

/** Random, because an isolate keeps its marks while the object restarts. */
const names = new WeakMap<Float64Array, string>();

/** In an order that packing keeps. */
export function largeArraysOf(value: unknown, found: Float64Array[] = []): Float64Array[] {
  if (value instanceof Float64Array && value.length >= LARGE_ARRAY) found.push(value);
  else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value))
    for (const part of Object.values(value)) largeArraysOf(part, found);
  return found;
}

/** For a copy that is made now. Writes to the array are followed from here on. */
export function markOf(array: Float64Array): Mark {
  const name = names.get(array) ?? crypto.randomUUID();
  names.set(array, name);
  return [name, momentOf(array)];
}

export function marksOf(arrays: readonly Float64Array[]): Mark[] {
  return arrays.map((array) => (isFollowed(array) ? markOf(array) : null));
}

/** A patch for each array that the reader has a copy of, unless most of it has changed. */
export function patchesOf(arrays: readonly Float64Array[], marks: readonly Mark[]): Map<Float64Array, Uint8Array> {
  const patches = new Map<Float64Array, Uint8Array>();
  for (const array of arrays) {
    const copy = marks.findIndex((mark) => mark && mark[0] === names.get(array));
    const mark = marks[copy];
    const blocks = mark && blocksSince(array, mark[1]);
    if (!blocks || 2 * BLOCK * blocks.length > array.length) continue;
    const values = new Float64Array(BLOCK * blocks.length);
    for (let i = 0; i < values.length; i++) values[i] = array[placeOf(blocks, i)] ?? 0;
    const patch: Patch = { copy, blocks: new Int32Array(blocks), values };
    patches.set(array, pack(patch, 2 * values.byteLength + 64));
  }
  return patches;
}

export function readPatch(bytes: Uint8Array): Patch {
  return unpack<Patch>(bytes);
}

/** A new array: the reader's copy, which is left as it is, with the patch applied. */
export function patched(copies: readonly ArrayBufferView[], { copy, blocks, values }: Patch): Float64Array {
  const array = new Float64Array(new Uint8Array(bytesOf(copies[copy])).buffer);
  for (let i = 0; i < values.length; i++) array[placeOf(blocks, i)] = values[i];
  return array;
}

/** Where a patch's number belongs. In an array's last block that may be past the end. */
function placeOf(blocks: ArrayLike<number>, index: number): number {
  return BLOCK * blocks[Math.floor(index / BLOCK)] + (index % BLOCK);
}
