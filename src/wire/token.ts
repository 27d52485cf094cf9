import { digester } from "../core/digest.ts";
import { formatTicket, parseTicket, type Ticket } from "./address.ts";
import { sameSecret } from "./secrets.ts";

const SIGNATURE_BYTES = 12;

/** Signs tickets with keyed BLAKE2s. It is synchronous, which matters when a request needs thirty tokens. */
export class Signer {
  readonly #signers: ((text: string) => string)[];

  /** The first secret signs. The others are still accepted, so that a key can be rotated with rewards in flight. */
  constructor(secrets: readonly string[]) {
    this.#signers = secrets.map((secret) => digester(SIGNATURE_BYTES, secret));
  }

  sign(ticket: Ticket): string {
    const text = formatTicket(ticket);
    return `${text}.${this.#signers[0](text)}`;
  }

  /** Nothing if the token is forged or damaged. */
  verify(token: string): Ticket | undefined {
    const dot = token.lastIndexOf(".");
    const text = token.slice(0, dot);
    const genuine = this.#signers.some((sign) => sameSecret(sign(text), token.slice(dot + 1)));
    return genuine ? parseTicket(text) : undefined;
  }
}
