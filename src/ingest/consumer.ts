import { groupBy } from "../core/group.ts";
import { RETRY_SECONDS } from "../ledger/watermark.ts";
import { type Clock, type Env, REAL_CLOCK, within } from "../platform.ts";
import { registryObject, scenarioObject } from "../scenario/api.ts";
import { Unavailable } from "../scenario/calls.ts";
import { scenarioOfMessage } from "../wire/message.ts";

/** A hung object costs the other scenarios of its batch no more than this. */
const CALL_MS = 10_000;
/** One call's messages are in the object's memory several times over: as bytes, decoded, and as rows. */
const CALL_BYTES = 2 * 2 ** 20;
/** A hundred tries at this pace outlast the four days for which a queue keeps a message. */
const DEAD_RETRY_SECONDS = 3_600;

/** The part of a queue's message that the consumer uses. */
export type Delivery = Pick<Message<unknown>, "id" | "timestamp" | "body" | "attempts" | "ack" | "retry">;

interface Letter {
  readonly delivery: Delivery;
  readonly body: Uint8Array;
  /** Empty if the message cannot be read. */
  readonly scenario: string;
}

function open(delivery: Delivery): Letter {
  const { body: given } = delivery;
  const body = given instanceof ArrayBuffer || given instanceof Uint8Array ? new Uint8Array(given) : new Uint8Array();
  return { delivery, body, scenario: scenarioOfMessage(body) };
}

function retry(letters: readonly Letter[], mostSeconds = RETRY_SECONDS): void {
  for (const { delivery } of letters) delivery.retry({ delaySeconds: Math.min(2 ** delivery.attempts, mostSeconds) });
}

function acknowledge(letters: readonly Letter[]): void {
  for (const { delivery } of letters) delivery.ack();
}

/** Returns whether the object is worth another call. */
async function deliver(env: Env, clock: Clock, letters: readonly Letter[]): Promise<boolean> {
  const [{ scenario }] = letters;
  const bodies = letters.map(({ body }) => body);
  try {
    if (letters.length === 1 || bodies.reduce((bytes, { length }) => bytes + length, 0) <= CALL_BYTES) {
      await within(clock, CALL_MS, scenarioObject(env, scenario).ingest(bodies));
      acknowledge(letters);
      return true;
    }
  } catch (error) {
    const answering = error instanceof Unavailable && !error.overloaded;
    if (letters.length === 1 || !answering) {
      console.error(`The scenario ${scenario} did not take its events; they will be tried again.`, error);
      retry(letters);
      return answering;
    }
  }
  // One bad message undoes the whole transaction. Halving finds it, and lets the rest through.
  const [front, back] = [letters.slice(0, letters.length >> 1), letters.slice(letters.length >> 1)];
  if (await deliver(env, clock, front)) return deliver(env, clock, back);
  retry(back);
  return false;
}

/** Hands each scenario its part of a batch, in one call. It never throws, which would retry every scenario's messages. */
export async function consume(deliveries: readonly Delivery[], env: Env, clock = REAL_CLOCK): Promise<void> {
  const groups = groupBy(deliveries.map(open), ({ scenario }) => scenario);
  // An unreadable message may be from a newer version that is still being deployed.
  await Promise.all(
    [...groups].map(([scenario, letters]) => (scenario ? deliver(env, clock, letters) : retry(letters))),
  );
}

/** Moves dead letters out of their queue, which would drop them after four days. */
export async function keepDeadLetters(deliveries: readonly Delivery[], env: Env): Promise<void> {
  const letters = deliveries.map(open);
  try {
    await registryObject(env).keepDeadLetters(
      letters.map(({ delivery, scenario, body }) => ({
        id: delivery.id,
        time: delivery.timestamp.getTime(),
        scenario,
        body,
      })),
    );
    acknowledge(letters);
  } catch (error) {
    console.error("Dead letters could not be stored; they will be tried again.", error);
    retry(letters, DEAD_RETRY_SECONDS);
  }
}
