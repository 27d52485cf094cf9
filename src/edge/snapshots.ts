import { LIMITS } from "../core/limits.ts";
import type { Background, Clock, Env } from "../platform.ts";
import { isScenarioName } from "../registry/names.ts";
import { scenarioObject } from "../scenario/api.ts";
import { Unavailable } from "../scenario/calls.ts";
import { type EdgeSnapshot, openPublication } from "../wire/publication.ts";
import { Names } from "./names.ts";

const REFRESH_MS = 5_000;
/** Past this age a request waits for the refresh, but no longer than PATIENCE_MS. */
const STALE_MS = 6_000;
const PATIENCE_MS = 250;
/** After a request, refreshing goes on for this long, within the 30 s that work may outlive it. */
const FOLLOW_MS = 26_000;
/** How long an unknown name, or a failure, is believed. */
const RECHECK_MS = 1_000;
/** A request can be cancelled with its fetch unfinished, so the mark that one is under way expires. */
const FETCH_MS = 5_000;
const POLL_MS = 5;
const MOST_SLOTS = 4 * LIMITS.scenarios;
/** Parsed arms take about this many times the bytes of their JSON. */
const CATALOGUE_EXPANSION = 3;

/** Only plain values: a promise from one request would hang the others if that request were cancelled. */
interface Slot {
  snapshot?: EdgeSnapshot;
  /** When the snapshot, or its absence, was last confirmed. */
  confirmed: number;
  /** No fetch starts before this time. */
  quietUntil: number;
  fetching: boolean;
  failure?: Unavailable;
  used: number;
  /** When the request came that is keeping the snapshot fresh. */
  followed: number;
}

/** An isolate's copies of the scenarios that it decides for. */
export class Snapshots {
  readonly #clock: Clock;
  readonly #slots = new Map<string, Slot>();
  readonly #names: Names;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#names = new Names(clock);
  }

  /** Answers at once when it can. `undefined` means that there is no such scenario. */
  get(name: string, env: Env, background: Background): EdgeSnapshot | undefined | Promise<EdgeSnapshot | undefined> {
    if (!this.#slots.has(name) && !isScenarioName(name)) return undefined;
    const now = this.#clock.now();
    const slot = this.#slots.get(name) ?? this.#newSlot(name);
    slot.used = now;
    if (now >= slot.followed + REFRESH_MS) {
      slot.followed = now;
      background.waitUntil(this.#follow(name, now, env));
    }
    if (now < slot.quietUntil) return slot.snapshot ?? this.#awaitFirst(slot);

    const refresh = this.#refresh(name, slot, env);
    background.waitUntil(refresh);
    if (!slot.snapshot) return Promise.race([refresh, this.#clock.sleep(FETCH_MS)]).then(() => this.#verdict(slot));
    if (now - slot.confirmed < STALE_MS || slot.failure) return slot.snapshot;
    return Promise.race([refresh, this.#clock.sleep(PATIENCE_MS)]).then(() => slot.snapshot);
  }

  /** Makes this isolate see an owner's change at once. Others see it within REFRESH_MS. */
  forget(name: string): void {
    this.#names.forget();
    this.#slots.delete(name);
  }

  /** Fetches again, unless that was done within the last moment. For when a caller knows of something newer, such as a key. */
  async recheck(name: string, env: Env, background: Background): Promise<EdgeSnapshot | undefined> {
    const slot = this.#slots.get(name);
    if (slot && !slot.fetching && !slot.failure && this.#clock.now() - slot.confirmed >= RECHECK_MS) {
      await Promise.race([this.#refresh(name, slot, env), this.#clock.sleep(FETCH_MS)]);
    }
    return this.get(name, env, background);
  }

  /**
   * Keeps a snapshot fresh after the request at `since`, until a later one takes over. It holds no slot while it sleeps,
   * which would keep a dropped snapshot in memory.
   */
  async #follow(name: string, since: number, env: Env): Promise<void> {
    for (;;) {
      const now = this.#clock.now();
      const quietUntil = this.#slots.get(name)?.quietUntil ?? 0;
      const next = quietUntil > now ? quietUntil : now + REFRESH_MS;
      if (next > since + FOLLOW_MS) return;
      await this.#clock.sleep(next - now);
      if (!(await this.#refreshIfFollowed(name, since, env))) return;
    }
  }

  async #refreshIfFollowed(name: string, since: number, env: Env): Promise<boolean> {
    const slot = this.#slots.get(name);
    if (slot?.followed !== since || !slot.snapshot) return false;
    if (this.#clock.now() >= slot.quietUntil) await this.#refresh(name, slot, env);
    return true;
  }

  /** Waits for another request's fetch, so that a cold isolate under load fetches once. */
  async #awaitFirst(slot: Slot): Promise<EdgeSnapshot | undefined> {
    const until = slot.quietUntil;
    while (slot.fetching && this.#clock.now() < until) await this.#clock.sleep(POLL_MS);
    return this.#verdict(slot);
  }

  #verdict({ snapshot, failure, fetching }: Slot): EdgeSnapshot | undefined {
    if (!snapshot && (failure || fetching)) throw failure ?? new Unavailable("The snapshot did not come in time.");
    return snapshot;
  }

  async #refresh(name: string, slot: Slot, env: Env): Promise<void> {
    const started = this.#clock.now();
    const held = slot.snapshot;
    slot.fetching = true;
    slot.quietUntil = started + FETCH_MS;
    try {
      const known = held !== undefined || (await this.#names.has(name, env));
      const publication = known ? await scenarioObject(env, name).publish(held?.edition) : undefined;
      if (slot.confirmed > started) return;
      slot.snapshot = publication && openPublication(publication, held);
      slot.confirmed = started;
      slot.failure = undefined;
      slot.quietUntil = started + (publication ? REFRESH_MS : RECHECK_MS);
      if (publication) this.#trim(slot);
    } catch (error) {
      console.error(`The snapshot of ${name} could not be refreshed.`, error);
      slot.failure = new Unavailable(error);
      slot.quietUntil = this.#clock.now() + RECHECK_MS;
    } finally {
      slot.fetching = false;
    }
  }

  #newSlot(name: string): Slot {
    if (this.#slots.size >= MOST_SLOTS) {
      // Made-up names must not push out real scenarios.
      for (const [other, { snapshot }] of this.#slots) if (!snapshot) this.#slots.delete(other);
    }
    const slot = { confirmed: 0, quietUntil: 0, fetching: false, used: 0, followed: 0 };
    this.#slots.set(name, slot);
    return slot;
  }

  /** Drops the least recently used snapshots until the rest fit. */
  #trim(keep: Slot): void {
    const sizeOf = ({ snapshot }: Slot): number =>
      snapshot ? CATALOGUE_EXPANSION * snapshot.catalogue.bytes + snapshot.modelBytes : 0;
    let bytes = [...this.#slots.values()].reduce((sum, slot) => sum + sizeOf(slot), 0);
    if (bytes <= LIMITS.snapshotCacheBytes) return;
    for (const [name, slot] of [...this.#slots].sort(([, a], [, b]) => a.used - b.used)) {
      if (bytes <= LIMITS.snapshotCacheBytes) return;
      if (slot === keep) continue;
      bytes -= sizeOf(slot);
      this.#slots.delete(name);
    }
  }
}
