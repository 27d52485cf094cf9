import { LIMITS } from "../core/limits.ts";
import { type Background, type Clock, type Env, post } from "../platform.ts";
import type { Address } from "../wire/address.ts";
import { encodeMessage } from "../wire/message.ts";
import { type Draft, PackWriter, sameTerms } from "../wire/pack.ts";
import type { EdgeSnapshot } from "../wire/publication.ts";

/** The wait before each try, within the 30 s that work may outlive its request. */
const DELAYS_MS = [0, 250, 1_000, 4_000, 12_000];

/** Keeps one request within its allowance of subrequests when it takes over a backlog. */
const MOST_SENDS = 40;

interface Buffer {
  readonly scenario: string;
  readonly epoch: number;
  readonly writer: PackWriter;
  readonly closes: number;
}

interface Parcel {
  readonly scenario: string;
  readonly bytes: Uint8Array;
  /** The choices in it, and the earlier losses that it reports. */
  readonly choices: number;
}

/** Longer means fewer messages to pay for; shorter means fresher counts, and less to lose with an isolate. */
function holdMs(windowSeconds: number): number {
  return Math.min(2_000, 250 * windowSeconds);
}

/** Gathers an isolate's decisions and sends them many to a message. */
export class Outbox {
  readonly #clock: Clock;
  readonly #buffers = new Map<string, Buffer>();
  /** Messages that the queue has not taken yet, oldest first, each with the time until which some request is trying it. */
  readonly #unsent = new Map<Parcel, number>();
  #unsentBytes = 0;
  readonly #lost = new Map<string, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(scenario: string, snapshot: EdgeSnapshot, draft: Draft, env: Env, background: Background): Address {
    const { terms, edition } = snapshot;
    const buffer = this.#buffers.get(scenario);
    if (
      buffer &&
      draft.time < buffer.closes &&
      buffer.epoch === edition.epoch &&
      sameTerms(buffer.writer.terms, terms) &&
      buffer.writer.fits(draft)
    ) {
      return buffer.writer.add(draft);
    }

    const [high, low] = this.#clock.entropy();
    const hold = holdMs(terms.windowSeconds);
    const writer = new PackWriter(terms, draft.time, (high >>> 16) * 2 ** 32 + (low >>> 0));
    const opened = { scenario, epoch: edition.epoch, writer, closes: draft.time + hold };
    const address = writer.add(draft);
    if (buffer) this.#close(buffer);
    this.#buffers.set(scenario, opened);
    // A timer dies with its request, so whoever opens a buffer also takes over any that are overdue.
    background.waitUntil(this.#flush(env));
    background.waitUntil(this.#clock.sleep(hold).then(() => this.#flush(env, opened)));
    return address;
  }

  #close({ scenario, epoch, writer }: Buffer): void {
    this.#buffers.delete(scenario);
    const lost = this.#lost.get(scenario);
    this.#lost.delete(scenario);
    const bytes = encodeMessage({ scenario, epoch, sent: this.#clock.now(), pack: writer.close(), lost });
    this.#unsent.set({ scenario, bytes, choices: writer.choices + (lost ?? 0) }, 0);
    this.#unsentBytes += bytes.length;
    for (const oldest of this.#unsent.keys()) {
      if (this.#unsentBytes <= LIMITS.unsentBytes) break;
      this.#release(oldest);
      this.#lost.set(oldest.scenario, (this.#lost.get(oldest.scenario) ?? 0) + oldest.choices);
    }
  }

  #release(parcel: Parcel): void {
    if (this.#unsent.delete(parcel)) this.#unsentBytes -= parcel.bytes.length;
  }

  /** Closes `own` and every overdue buffer, and sends what nobody else is sending. */
  async #flush(env: Env, own?: Buffer): Promise<void> {
    const now = this.#clock.now();
    for (const buffer of [...this.#buffers.values()]) if (buffer === own || buffer.closes <= now) this.#close(buffer);
    const parcels = [...this.#unsent].filter(([, busyUntil]) => busyUntil <= now).slice(0, MOST_SENDS);
    await Promise.all(parcels.map(([parcel]) => this.#send(parcel, env)));
  }

  async #send(parcel: Parcel, env: Env): Promise<void> {
    this.#unsent.set(parcel, this.#clock.now() + 30_000);
    for (const delay of DELAYS_MS) {
      if (delay > 0) await this.#clock.sleep(delay);
      if (!this.#unsent.has(parcel)) return;
      try {
        await post(env, parcel.bytes, this.#clock);
        this.#release(parcel);
        return;
      } catch (error) {
        console.error("The queue did not take a pack of decisions; it will be tried again.", error);
      }
    }
    if (this.#unsent.has(parcel)) this.#unsent.set(parcel, 0);
  }
}
