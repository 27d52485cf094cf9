import { createApp } from "../../src/app.ts";
import { Isolate } from "../../src/edge/isolate.ts";
import { consume, keepDeadLetters } from "../../src/ingest/consumer.ts";
import { Keeper } from "../../src/ledger/keeper.ts";
import { MemoryStore } from "../../src/ledger/memory-store.ts";
import { REGISTRY_OPERATIONS, SCENARIO_OPERATIONS } from "../../src/scenario/api.ts";
import { answer } from "../../src/scenario/calls.ts";
import { DUTIES } from "../../src/scenario/duties.ts";
import { ADMIN_KEY, Caller } from "./caller.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** A limit of the real queue that the local one does not have. About 100 of its 128,000 bytes are its own. */
export function checkMessage(body) {
  if (body.length > 127_800) throw new Error(`A message of ${body.length} bytes is too large for the queue.`);
}

/** A scenario's Durable Object: a store and an alarm that outlive its memory. */
export class FakeObject {
  store = new MemoryStore();
  alarm = null;

  constructor(clock, env) {
    this.clock = clock;
    this.env = env;
    this.restart();
  }

  restart() {
    const { clock, store, env } = this;
    const alarms = {
      getAlarm: async () => this.alarm,
      setAlarm: (time) => this.setAlarm(time),
      deleteAll: async () => {
        this.alarm = null;
      },
    };
    this.keeper = new Keeper({ store, env, alarms, now: clock.now, sleep: clock.sleep, secret: clock.secret }, DUTIES);
  }

  async setAlarm(time) {
    this.alarm = time;
    this.clock.at(
      time,
      () => {
        if (this.alarm !== time) return;
        this.alarm = null;
        return this.ring();
      },
      true,
    );
  }

  ring() {
    return this.keeper.wake();
  }

  async call(name, args) {
    const result = await answer(SCENARIO_OPERATIONS, this.keeper, name, structuredClone(args));
    await this.keeper.rearm();
    return structuredClone(result);
  }
}

/** A queue that delivers in order each second, unless it is held. */
export class FakeQueue {
  waiting = [];
  held = false;
  sent = 0;
  #scheduled = false;

  constructor(clock, env) {
    this.clock = clock;
    this.env = env;
  }

  async send(body) {
    checkMessage(body);
    this.push({ id: `m${this.sent++}`, timestamp: new Date(this.clock.time), body, attempts: 1 });
  }

  push(message) {
    this.waiting.push(message);
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.clock.at(this.clock.time + 1000, () => {
      this.#scheduled = false;
      if (!this.held) return this.deliver(this.waiting.splice(0));
    });
  }

  async deliver(messages) {
    for (let start = 0; start < messages.length; start += 100) {
      const deliveries = messages.slice(start, start + 100).map((message) => ({
        ...message,
        ack() {},
        retry: ({ delaySeconds }) => {
          if (message.attempts > 100) return keepDeadLetters([{ ...message, ack() {}, retry() {} }], this.env);
          this.clock.at(this.clock.time + 1000 * delaySeconds, () =>
            this.push({ ...message, attempts: message.attempts + 1 }),
          );
        },
      }));
      await consume(deliveries, this.env, this.clock);
    }
  }
}

/** The production code of the whole service, in this process and on a virtual clock. */
export class Service extends Caller {
  objects = new Map();
  registry = new MemoryStore();

  constructor({ seed = 1, bindings = {} } = {}) {
    super((path, init) => this.app.request(path, init, this.env, { waitUntil() {}, passThroughOnException() {} }));
    this.clock = new VirtualClock(seed);
    const registry = {
      call: async (name, args) => structuredClone(await answer(REGISTRY_OPERATIONS, this.registry, name, args)),
    };
    this.env = {
      ADMIN_KEY,
      SIGNING_KEY: "test-signing-key",
      SCENARIOS: { getByName: (name) => this.object(name) },
      REGISTRY: { getByName: () => registry },
      ...bindings,
    };
    this.queue = new FakeQueue(this.clock, this.env);
    this.env.EVENTS = this.queue;
    this.app = this.newIsolate();
  }

  /** Assign the result to `app` to send requests to it. */
  newIsolate() {
    return createApp(new Isolate(this.clock));
  }

  object(name) {
    if (!this.objects.has(name)) this.objects.set(name, new FakeObject(this.clock, this.env));
    return this.objects.get(name);
  }

  pass(seconds) {
    return this.clock.advance(1000 * seconds);
  }
}

/** A service with one scenario, "s", of two arms, a ten-second window and no holdout, unless `scenario` says otherwise. */
export async function serviceWith(scenario = {}) {
  const service = new Service();
  const reward = { windowSeconds: 10, ...scenario.reward };
  await service.put("s", {
    arms: [{ id: "a" }, { id: "b" }],
    policy: { name: "thompson" },
    holdout: 0,
    ...scenario,
    reward,
  });
  return service;
}
