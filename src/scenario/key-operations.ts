import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { ScenarioKey } from "../ledger/head.ts";
import type { Keeper } from "../ledger/keeper.ts";
import { digestOf, newScenarioKey } from "../wire/secrets.ts";

export interface KeyListing {
  readonly id: string;
  readonly created: string;
}

function listingOf({ id, created }: ScenarioKey): KeyListing {
  return { id, created: new Date(created).toISOString() };
}

/** A scenario's keys, for the owner's backends. */
export const keyOperations = {
  /** Only the key's digest is kept, so this is the one time that it can be seen. */
  createKey(keeper: Keeper): KeyListing & { readonly key: string } {
    const { secret, now } = keeper.surroundings;
    const { name, keys } = keeper.ledger.head;
    if (keys.length >= LIMITS.keysPerScenario)
      throw new InputError(`a scenario has at most ${LIMITS.keysPerScenario} keys; revoke one first`, "conflict");
    const key = newScenarioKey(name, secret());
    const digest = digestOf(key);
    const stored = { id: digest.slice(0, 12), digest, created: now() };
    keeper.write(({ head }) => head.keys.push(stored));
    return { key, ...listingOf(stored) };
  },

  listKeys({ ledger }: Keeper): KeyListing[] {
    return ledger.head.keys.map(listingOf);
  },

  revokeKey(keeper: Keeper, id: string): void {
    const keys = keeper.ledger.head.keys.filter((key) => key.id !== id);
    if (keys.length === keeper.ledger.head.keys.length)
      throw new InputError("no key has this id; list them with GET …/keys", "not_found");
    keeper.write(({ head }) => Object.assign(head, { keys }));
  },
};
