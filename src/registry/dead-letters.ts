import { pack } from "../core/codec.ts";
import { LIMITS } from "../core/limits.ts";
import { keysUnder, LAST, readValue, type Store } from "../ledger/store.ts";

/** A message that the consumer gave up on. They are kept in the registry, since their own object may be what is broken. */
export interface DeadLetter {
  /** The queue's id for it. */
  readonly id: string;
  /** Empty if the message could not be read. */
  readonly scenario: string;
  readonly time: number;
  readonly body: Uint8Array;
}

const PREFIX = "dead/";
/** Counting lists the keys, which must fit in memory. */
const MOST_COUNTED = 100_000;

function prefixOf(scenario: string | undefined): string {
  return scenario === undefined ? PREFIX : `${PREFIX}${scenario}/`;
}

/** Names a letter, and its place in the list. */
export function cursorOf({ scenario, id }: DeadLetter): string {
  return `${scenario}/${id}`;
}

export const deadLetterOperations = {
  /** When there is no room it throws, and the letters stay in their queue. */
  keepDeadLetters(store: Store, letters: readonly DeadLetter[]): void {
    if (store.bytes() > LIMITS.deadLetterBytes) throw new Error("There is no room for more dead letters.");
    store.transaction(() => {
      for (const letter of letters) store.put(PREFIX + cursorOf(letter), pack(letter));
    });
  },

  countDeadLetters(store: Store, scenario?: string): number {
    return keysUnder(store, prefixOf(scenario), MOST_COUNTED).length;
  },

  /** Up to `limit` letters, from the one after `after` on. */
  deadLetters(store: Store, scenario: string | undefined, limit: number, after?: string): DeadLetter[] {
    const [prefix, next] = [prefixOf(scenario), `${PREFIX}${after ?? ""}\u0001`];
    const keys = store.keys(next.startsWith(prefix) ? next : prefix, prefix + LAST, limit);
    return keys.flatMap((key) => readValue<DeadLetter>(store, key) ?? []);
  },

  /** They hold visitors' contexts, so they go when their scenario is erased. */
  eraseDeadLetters(store: Store, scenario: string): void {
    const some = (): string[] => keysUnder(store, prefixOf(scenario), 1_000);
    for (let keys = some(); keys.length > 0; keys = some()) for (const key of keys) store.delete(key);
  },

  dropDeadLetters(store: Store, cursors: readonly string[]): void {
    for (const cursor of cursors) store.delete(PREFIX + cursor);
  },
};
