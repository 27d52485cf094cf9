import { blake2s } from "@noble/hashes/blake2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { formatTicket, parseTicket, type Ticket } from "./address.ts";
import { sameSecret, toBytes } from "./secrets.ts";

type Hash = ReturnType<typeof blake2s.create>;

const SIGNATURE_BYTES = 12;

// Allocating buffers costs several times what the hash does, so every signature reuses these.
const encoder = new TextEncoder();
const input = new Uint8Array(128);
const output = new Uint8Array(SIGNATURE_BYTES);
const scratch = blake2s.create({ dkLen: SIGNATURE_BYTES });

/** Tickets are ASCII and shorter than `input`. Longer text is cut to a length that no signed ticket has. */
function signature(text: string, keyed: Hash): string {
  const { written } = encoder.encodeInto(text, input);
  keyed._cloneInto(scratch).update(input.subarray(0, written)).digestInto(output);
  return bytesToHex(output);
}

/** Signs tickets with keyed BLAKE2s. It is synchronous, which matters when a request needs thirty tokens. */
export class Signer {
  readonly #keys: Hash[];

  /** The first secret signs. The others are still accepted, so that a key can be rotated with rewards in flight. */
  constructor(secrets: readonly string[]) {
    this.#keys = secrets.map((secret) =>
      // The hash digests its key only when more input comes, so a first byte here halves the work of each signature.
      blake2s.create({ key: blake2s(toBytes(secret)), dkLen: SIGNATURE_BYTES }).update(new Uint8Array(1)),
    );
  }

  sign(ticket: Ticket): string {
    const text = formatTicket(ticket);
    return `${text}.${signature(text, this.#keys[0])}`;
  }

  /** Nothing if the token is forged or damaged. */
  verify(token: string): Ticket | undefined {
    const dot = token.lastIndexOf(".");
    const text = token.slice(0, dot);
    const genuine = this.#keys.some((key) => sameSecret(signature(text, key), token.slice(dot + 1)));
    return genuine ? parseTicket(text) : undefined;
  }
}
