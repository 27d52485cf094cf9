const encoder = new TextEncoder();
const BEYOND_ASCII = /[^ -~]/;

export function toBytes(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Every decision is measured, and most are ASCII, which needs no encoding to count. */
export function byteLength(text: string): number {
  return BEYOND_ASCII.test(text) ? toBytes(text).length : text.length;
}
