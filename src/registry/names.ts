import { InputError, quote } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { keysUnder, NOTHING, type Store } from "../ledger/store.ts";

const PREFIX = "scenario/";
const NAME = new RegExp(`^[A-Za-z0-9][\\w-]{0,${LIMITS.nameCharacters - 1}}$`);

export function isScenarioName(name: string): boolean {
  return NAME.test(name);
}

export function noSuchScenario(name: string): InputError {
  return new InputError(
    `no scenario is named ${quote(name)}; check the name, or create it with PUT /v1/scenarios/{name}`,
    "not_found",
  );
}

function names(store: Store): string[] {
  return keysUnder(store, PREFIX, LIMITS.scenarios).map((key) => key.slice(PREFIX.length));
}

/** The list of scenarios. It is asked before any scenario's object, so that a made-up name never creates one. */
export const nameOperations = {
  names,

  has(store: Store, name: string): boolean {
    return store.get(PREFIX + name) !== undefined;
  },

  add(store: Store, name: string): void {
    if (store.get(PREFIX + name)) return;
    if (names(store).length >= LIMITS.scenarios) {
      throw new InputError(
        `a service holds at most ${LIMITS.scenarios} scenarios; delete one, or use items within one`,
        "conflict",
      );
    }
    store.put(PREFIX + name, NOTHING);
  },

  remove(store: Store, name: string): void {
    store.delete(PREFIX + name);
  },
};
