/** Which parts of large per-arm arrays have been written, so that only those need be stored and sent again. */

/** A shorter array is cheaper to write whole than to follow. */
export const LARGE_ARRAY = 16_384;
/** Writes are noted in blocks of this many numbers. */
export const BLOCK = 4;

interface Trail {
  /** When each block was last written. */
  readonly times: Uint32Array;
  now: number;
}

const trails = new WeakMap<Float64Array, Trail>();

function trailOf(values: Float64Array): Trail {
  let trail = trails.get(values);
  if (!trail) {
    trail = { times: new Uint32Array(Math.ceil(values.length / BLOCK)), now: 1 };
    trails.set(values, trail);
  }
  return trail;
}

/** Announces a write to some of `values`, and returns them. An array that is touched once must be for every write. */
export function touch(values: Float64Array, from = 0, length = values.length): Float64Array {
  if (values.length < LARGE_ARRAY) return values;
  const { times, now } = trailOf(values);
  times.fill(now, Math.floor(from / BLOCK), Math.ceil((from + length) / BLOCK));
  return values;
}

export function isFollowed(values: Float64Array): boolean {
  return trails.has(values);
}

/** A moment in an array's life, for `blocksSince`. */
export function momentOf(values: Float64Array): number {
  return trailOf(values).now++;
}

export function blocksSince(values: Float64Array, moment: number): number[] {
  const { times } = trailOf(values);
  const blocks: number[] = [];
  for (let block = 0; block < times.length; block++) if (times[block] > moment) blocks.push(block);
  return blocks;
}
