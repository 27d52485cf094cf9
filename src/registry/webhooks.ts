import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Store } from "../ledger/store.ts";
import type { Attempt, Webhook } from "../monitor/webhook.ts";
import { deadLetterOperations } from "./dead-letters.ts";
import { Shelf } from "./shelf.ts";

const shelf = new Shelf<Webhook>("webhook");

/** Webhooks are kept in the registry and not in a scenario's settings, which every isolate holds. */
export const webhookOperations = {
  webhooks: (store: Store): Webhook[] => shelf.all(store),

  /** What a scenario's monitors need from the registry, in one call. */
  watchFacts(store: Store, scenario: string): { webhooks: Webhook[]; deadLetters: number } {
    return { webhooks: shelf.all(store), deadLetters: deadLetterOperations.countDeadLetters(store, scenario) };
  },

  addWebhook(store: Store, webhook: Webhook): void {
    if (shelf.ids(store).length >= LIMITS.webhooks)
      throw new InputError(`a service has at most ${LIMITS.webhooks} webhooks; delete one first`, "conflict");
    shelf.put(store, webhook.id, webhook);
  },

  noteAttempt(store: Store, id: string, last: Attempt): void {
    const webhook = shelf.get(store, id);
    if (webhook) shelf.put(store, id, { ...webhook, last });
  },

  removeWebhook: (store: Store, id: string): void => shelf.delete(store, id),
};
