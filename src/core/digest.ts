import { blake2s } from "@noble/hashes/blake2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/**
 * A function from text to its BLAKE2s digest in hex, keyed if there is a `secret`. Decisions need several, and
 * allocating buffers costs several times what the hash does, so short text reuses one.
 */
export function digester(bytes: number, secret?: string): (text: string) => string {
  const start = blake2s.create({
    dkLen: bytes,
    key: secret === undefined ? undefined : blake2s(encoder.encode(secret)),
  });
  // The hash takes in its key only when more input comes, so a first byte here halves the work of each digest.
  if (secret !== undefined) start.update(new Uint8Array(1));
  const scratch = blake2s.create({ dkLen: bytes });
  const output = new Uint8Array(bytes);
  const input = new Uint8Array(1024);
  return (text) => {
    const { read, written } = encoder.encodeInto(text, input);
    const encoded = read === text.length ? input.subarray(0, written) : encoder.encode(text);
    start._cloneInto(scratch).update(encoded).digestInto(output);
    return bytesToHex(output);
  };
}
