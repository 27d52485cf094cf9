import { pack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import type { Keeper } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { OUTSIDE, readValue, type Store } from "../ledger/store.ts";

/**
 * A large backup or restore takes many calls, and the scenario must stand still for all of them. It goes on deciding,
 * while its duties and its messages wait.
 */
const HOLD = `${OUTSIDE}hold`;

export function heldUntil(store: Store): number {
  return readValue<number>(store, HOLD) ?? 0;
}

/** Whether a restore is replacing the scenario's records, which no time ends. */
export function isBeingReplaced(store: Store): boolean {
  return heldUntil(store) === Infinity;
}

/** The ledger, unless a restore has it half replaced. */
export function whole({ ledger }: Keeper): Ledger {
  if (isBeingReplaced(ledger.store)) throw new InputError("the scenario is being restored; wait for that", "conflict");
  return ledger;
}

/** Makes an owner's change, unless a restore would undo it. */
export function change<Result>(keeper: Keeper, work: (ledger: Ledger, now: number) => Result): Result {
  whole(keeper);
  return keeper.write((ledger) => work(ledger, keeper.surroundings.now()));
}

export function hold(store: Store, until: number): void {
  store.put(HOLD, pack(until));
}

export function release(store: Store): void {
  store.delete(HOLD);
}
