import type { Duty } from "../ledger/keeper.ts";
import { HOUR_MS } from "../ledger/time.ts";
import { check, nextCheck } from "../monitor/check.ts";
import { editWatch, type Notice, watchOf } from "../monitor/watch.ts";
import { hears, messageOf, send } from "../monitor/webhook.ts";
import { registryObject } from "./api.ts";

const FIRST_RETRY_MS = 15_000;
/** With waits that double up to an hour, this is about a day. */
const MOST_ATTEMPTS = 32;
const MOST_NOTICES = 500;

export const monitoring: Duty = {
  next: nextCheck,
  async run(keeper, now) {
    const registry = registryObject(keeper.surroundings.env);
    const { webhooks, deadLetters } = await registry.watchFacts(keeper.ledger.head.name);
    if (!keeper.exists) return;
    // An alert and its notices are stored together, so each is announced once whatever fails next.
    keeper.write((ledger) => {
      const notices = check(ledger, now, deadLetters).flatMap((alert) =>
        webhooks
          .filter((webhook) => hears(webhook, alert))
          .map(({ id }) => ({
            id: `${alert.id}-${alert.ended ? "end" : "start"}`,
            webhook: id,
            alert,
            attempts: 0,
            due: now,
          })),
      );
      const watch = editWatch(ledger);
      watch.outbox = [...watch.outbox, ...notices].slice(-MOST_NOTICES);
    });
  },
};

/** Each webhook's oldest notice. The rest wait behind it, so that an end never overtakes its start. */
function frontOf(outbox: readonly Notice[]): Notice[] {
  return outbox.filter((notice) => outbox.find(({ webhook }) => webhook === notice.webhook) === notice);
}

export const notifying: Duty = {
  next: (ledger) => Math.min(...frontOf(watchOf(ledger).outbox).map(({ due }) => due)),
  async run(keeper, now) {
    const registry = registryObject(keeper.surroundings.env);
    const due = frontOf(watchOf(keeper.ledger).outbox).filter((notice) => notice.due <= now);
    const webhooks = await registry.webhooks();
    const deliveries = due.map(async ({ id, webhook: to, alert }) => {
      const webhook = webhooks.find((known) => known.id === to);
      const attempt = webhook && (await send(webhook, id, messageOf(alert, webhook), now));
      if (!keeper.exists) return;
      keeper.write((ledger) => {
        const watch = editWatch(ledger);
        const notice = watch.outbox.find((known) => known.id === id && known.webhook === to);
        if (!notice) return;
        notice.due = now + Math.min(HOUR_MS, FIRST_RETRY_MS * 2 ** notice.attempts++);
        const again = attempt?.ok === false && notice.attempts < MOST_ATTEMPTS;
        if (!again) watch.outbox = watch.outbox.filter((other) => other !== notice);
      });
      if (attempt) await registry.noteAttempt(to, attempt);
    });
    await Promise.all(deliveries);
  },
};
