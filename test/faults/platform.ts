import { createApp } from "../../src/app.ts";
import { Random } from "../../src/core/random.ts";
import { Isolate } from "../../src/edge/isolate.ts";
import { consume, keepDeadLetters } from "../../src/ingest/consumer.ts";
import { MemoryStore } from "../../src/ledger/memory-store.ts";
import { decodeMessage } from "../../src/wire/message.ts";
import { Caller } from "../support/caller.ts";
import { checkMessage, FakeObject, Service } from "../support/service.ts";
import { Weather } from "./weather.ts";

const never = () => new Promise(() => {});
const failure = (fault, flags = {}) => Object.assign(new Error(`injected: ${fault}`), flags);

class FaultyStore extends MemoryStore {
  constructor(weather) {
    super();
    this.weather = weather;
  }

  get(key) {
    if (this.weather.strikes("readFails")) throw failure("read");
    return super.get(key);
  }

  put(key, value) {
    if (this.weather.strikes("writeFails")) throw failure("write");
    super.put(key, value);
  }
}

class FaultyObject extends FakeObject {
  downUntil = 0;
  /** The epoch under which each message was taken in, whatever its caller then heard. */
  taken = [];

  constructor({ clock, env, weather, random }) {
    super(clock, env);
    Object.assign(this, { weather, random, store: new FaultyStore(weather) });
    this.restart();
  }

  async setAlarm(time) {
    if (this.weather.strikes("alarmNotSet")) throw failure("alarm");
    return super.setAlarm(time);
  }

  /** It returns nothing to wait for, since time must pass while an alarm hangs. */
  ring() {
    this.#ring(0);
  }

  /** As the platform does, it tries a failed alarm six more times, each twice as late. */
  async #ring(retries) {
    if (this.weather.strikes("objectRestarts")) this.restart();
    try {
      if (this.clock.time < this.downUntil) {
        this.restart();
        throw failure("outage");
      }
      await super.ring();
      if (this.weather.strikes("alarmRepeats")) await super.ring();
    } catch {
      if (retries < 6) this.clock.at(this.clock.time + 2000 * 2 ** retries, () => this.#ring(retries + 1));
    }
  }

  async call(name, args) {
    const { weather, clock, random } = this;
    if (weather.strikes("objectOutage")) {
      this.downUntil = clock.time + random.below(400_000);
      this.restart();
    }
    if (clock.time < this.downUntil || weather.strikes("objectOverloaded"))
      throw failure("overloaded", { overloaded: true, retryable: true });
    if (weather.strikes("objectUnreachable")) throw failure("unreachable", { retryable: random.uniform() < 0.7 });
    // Its caller may have given up by the time that it runs.
    if (weather.strikes("objectHangs")) await clock.sleep(random.below(40_000));
    if (weather.strikes("objectRestarts")) this.restart();
    const before = this.store.entries().find(([key]) => key === "head")?.[1];
    const answering = super.call(name, args);
    const after = this.store.entries().find(([key]) => key === "head")?.[1];
    if (name === "ingest" && after !== before)
      for (const body of args[0]) this.taken.push({ epoch: this.keeper.ledger.head.epoch, body });
    const result = await answering;
    if (weather.strikes("replyLost")) throw failure("reply lost", { retryable: true });
    return result;
  }
}

/** At least once, in no order, in batches of any size. */
class FaultyQueue {
  /** Every message that it has accepted. */
  log = [];
  inFlight = 0;
  #ready = [];

  constructor(platform) {
    this.platform = platform;
    // Few retries, so that dead letters are common.
    this.retries = 1 + platform.random.below(8);
  }

  async send(body) {
    const { weather, clock, random } = this.platform;
    checkMessage(body);
    if (weather.strikes("sendRefused")) throw failure("send");
    if (weather.strikes("sendHangs")) await (random.uniform() < 0.5 ? never() : clock.sleep(random.below(30_000)));
    const message = {
      id: `m${this.log.push(decodeMessage(body))}`,
      timestamp: new Date(clock.time),
      body,
      attempts: 1,
    };
    this.#post(message, 0);
    while (weather.strikes("duplicated")) this.#post(message, 0);
    if (weather.strikes("sendUnconfirmed")) throw failure("send unconfirmed");
  }

  #post(message, least) {
    const { weather, clock, random } = this.platform;
    const most = weather.strikes("delayedForHours") ? 5 * 3_600_000 : weather.strikes("delayed") ? 60_000 : 500;
    this.inFlight++;
    clock.at(clock.time + least + random.below(most), () => {
      if (this.#ready.push(message) === 1) clock.at(clock.time + random.below(1000), () => this.#deliver());
    });
  }

  #deliver() {
    const { random } = this.platform;
    const ready = random.shuffled(this.#ready.splice(0));
    while (ready.length > 0) this.#consume(ready.splice(0, 1 + random.below(8)));
  }

  async #consume(batch) {
    const { weather, clock, env } = this.platform;
    const delays = new Map();
    const deliveries = batch.map((message, i) => ({
      ...message,
      ack: () => delays.set(i, weather.strikes("acknowledgementLost") ? 1 : undefined),
      retry: ({ delaySeconds }) => delays.set(i, delaySeconds),
    }));
    await consume(deliveries, env, clock);
    for (const [i, message] of batch.entries()) {
      if (!delays.has(i)) this.platform.violations.push("a message was neither acknowledged nor retried");
      if (delays.get(i) === undefined) continue;
      if (message.attempts > this.retries) await keepDeadLetters([{ ...message, ack() {}, retry() {} }], env);
      else this.#post({ ...message, attempts: message.attempts + 1 }, 1000 * delays.get(i));
    }
    this.inFlight -= batch.length;
  }
}

/** One isolate, with its own clock. Once evicted, its timers never fire. */
class Edge extends Caller {
  evicted = false;

  constructor(platform) {
    super((path, init) => this.app.request(path, init, platform.env, { waitUntil() {} }));
    const { clock, weather, random } = platform;
    const skew = weather.strikes("clockSkewed") ? random.below(4000) - 2000 : 0;
    this.now = () => clock.time + skew;
    const sleep = (milliseconds, unless) => clock.sleep(milliseconds, unless).then(() => this.evicted && never());
    this.app = createApp(new Isolate({ now: this.now, sleep, entropy: clock.entropy }));
  }
}

/** The production code on a platform that fails in every way that the real one may. */
export class FaultyPlatform extends Service {
  violations = [];

  constructor(seed) {
    super({ seed });
    this.random = new Random(seed + 0.5);
    this.weather = new Weather(this.random);
    this.queue = new FaultyQueue(this);
    this.env.EVENTS = this.queue;
  }

  object(name) {
    if (!this.objects.has(name)) this.objects.set(name, new FaultyObject(this));
    return this.objects.get(name);
  }

  newEdge() {
    return new Edge(this);
  }
}
