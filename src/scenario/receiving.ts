import { heldUntil } from "../backup/hold.ts";
import { pack } from "../core/codec.ts";
import { firstAppointment } from "../ledger/agenda.ts";
import { ingest } from "../ledger/ingest.ts";
import type { Duty, Keeper } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { keysUnder, LAST, OUTSIDE, readValue, type Store, sortable } from "../ledger/store.ts";
import { noteSilence } from "../ledger/watermark.ts";
import { post } from "../platform.ts";
import { decodeMessage } from "../wire/message.ts";

const PARKED = `${OUTSIDE}parked/`;
const UNPARKED_AT_ONCE = 20;

function take(keeper: Keeper, messages: readonly Uint8Array[]): void {
  const decoded = messages.map(decodeMessage);
  const now = keeper.surroundings.now();
  keeper.write((ledger) => {
    noteSilence(ledger.head.watermark, firstAppointment(ledger.store)?.due ?? Infinity, now);
    ingest(ledger, decoded, now);
  });
}

function lastParked(store: Store): string | undefined {
  return store.keys(PARKED, PARKED + LAST, 1, true)[0];
}

/** Takes a batch from the queue, or parks it during a backup or restore. Events for a deleted scenario are dropped. */
export function receive(keeper: Keeper, messages: readonly Uint8Array[]): void {
  if (!keeper.exists) return;
  const { store, now } = keeper.surroundings;
  if (heldUntil(store) <= now()) take(keeper, messages);
  else {
    const number = Number(lastParked(store)?.slice(PARKED.length) ?? 0) + 1;
    keeper.write(() => store.put(PARKED + sortable(number), pack(messages)));
  }
}

export const unparking: Duty = {
  next: ({ store }) => (lastParked(store) === undefined ? Infinity : heldUntil(store)),
  async run(keeper, now) {
    const { surroundings } = keeper;
    const { store } = surroundings;
    for (const key of keysUnder(store, PARKED, UNPARKED_AT_ONCE)) {
      const messages = readValue<Uint8Array[]>(store, key);
      if (!messages || heldUntil(store) > now) return;
      try {
        take(keeper, messages);
      } catch (error) {
        console.error("Parked messages failed, and go back to the queue, which knows how to retry them.", error);
        for (const message of messages) await post(surroundings.env, message, surroundings);
      }
      store.delete(key);
    }
  },
};

/** A duty that waits out a hold, and then the parked messages, so that their rewards are not learned as missing. */
export function yielding({ next, run }: Duty): Duty {
  return {
    next(ledger: Ledger, now: number): number {
      const time = next(ledger, now);
      if (time === Infinity || lastParked(ledger.store) !== undefined) return Infinity;
      return Math.max(time, heldUntil(ledger.store));
    },
    run,
  };
}
