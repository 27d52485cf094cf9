import { teachLive } from "../history/import.ts";
import type { Duty, Keeper } from "../ledger/keeper.ts";
import { salvage } from "../ledger/salvage.ts";
import { nextWork, takeMarker, work } from "../ledger/work.ts";
import { post } from "../platform.ts";
import { encodeMessage } from "../wire/message.ts";

/** Returns whether a marker is wanted. */
function pass(keeper: Keeper, now: number, teach: typeof salvage): boolean {
  return keeper.write((ledger) => {
    work(ledger, now, teach);
    return takeMarker(ledger, now);
  });
}

export const learning: Duty = {
  next: nextWork,
  async run(keeper, now) {
    let wantsMarker: boolean;
    try {
      wantsMarker = pass(keeper, now, teachLive);
    } catch (error) {
      // If the store is at fault this fails too, and nothing is given up.
      console.error("A pass of learning failed, and will be tried in parts.", error);
      wantsMarker = pass(keeper, now, salvage);
    }
    if (!wantsMarker) return;
    const { name, epoch } = keeper.ledger.head;
    const { surroundings } = keeper;
    await post(surroundings.env, encodeMessage({ scenario: name, epoch, sent: now }), surroundings);
  },
};
