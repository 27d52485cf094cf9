import { firstAppointment } from "../ledger/agenda.ts";
import type { Duty } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { SNAPSHOTS, snapshotKey, wholeModel } from "../ledger/publisher.ts";
import { keysUnder } from "../ledger/store.ts";

/** With fewer arms, reading them and the learner takes too little time to be worth the rows. */
const FEWEST_ARMS = 2_000;
/** Cloudflare drops an object's memory once it has been idle for this long. */
const IDLE_MS = 10_000;

function wantedKey(ledger: Ledger): string | undefined {
  return ledger.head.arms >= FEWEST_ARMS ? snapshotKey(ledger) : undefined;
}

/** Before a large scenario's object can fall asleep, stores its snapshot, so that the visitor who wakes it waits less. */
export const resting: Duty = {
  next(ledger, now) {
    if (keysUnder(ledger.store, SNAPSHOTS, 1)[0] === wantedKey(ledger)) return Infinity;
    return (firstAppointment(ledger.store)?.due ?? Infinity) > now + IDLE_MS ? now : Infinity;
  },
  run: (keeper) =>
    keeper.write((ledger) => {
      for (const old of keysUnder(ledger.store, SNAPSHOTS)) ledger.store.delete(old);
      const key = wantedKey(ledger);
      if (key) ledger.store.put(key, wholeModel(ledger).model);
    }),
};
