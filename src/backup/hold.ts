import { pack, unpack } from "../core/codec.ts";
import { OUTSIDE, type Store } from "../ledger/store.ts";

/**
 * A large backup or restore takes many calls, and the scenario must stand still for all of them. It goes on deciding,
 * while its duties and its messages wait.
 */
const HOLD = `${OUTSIDE}hold`;

export function heldUntil(store: Store): number {
  const bytes = store.get(HOLD);
  return bytes ? unpack<number>(bytes) : 0;
}

/** Whether a restore is replacing the scenario's records, which no time ends. */
export function isBeingReplaced(store: Store): boolean {
  return heldUntil(store) === Infinity;
}

export function hold(store: Store, until: number): void {
  store.put(HOLD, pack(until));
}

export function release(store: Store): void {
  store.delete(HOLD);
}
