import { Random } from "../../src/core/random.ts";
import { clicks, offers, visitor } from "./shop.ts";

const TICKS_A_SECOND = 10;

/** Counts the time that the object spends on ingesting, alarms and publishing. */
function stopwatch(object) {
  const watch = { busyMs: 0 };
  // An object's work is synchronous up to its first await, and what follows only sets the alarm.
  const timed =
    (action) =>
    (...args) => {
      const started = performance.now();
      const result = action(...args);
      watch.busyMs += performance.now() - started;
      return result;
    };
  object.call = timed(object.call.bind(object));
  const { keeper } = object;
  const write = keeper.write.bind(keeper);
  const wake = keeper.wake.bind(keeper);
  keeper.wake = async () => {
    keeper.write = timed(write);
    await wake();
    keeper.write = write;
  };
  return watch;
}

/** Sends traffic through many isolates. Each click is a message of its own, and comes `clickSeconds` later on average. */
export async function measureObject(service, _, options) {
  const { perSecond, seconds, windowSeconds, clickSeconds } = options;
  const random = new Random(1);
  const object = service.object("s");
  const watch = stopwatch(object);
  const isolates = Array.from({ length: options.isolates }, () => service.newIsolate());
  await service.put("s", { arms: offers(10), reward: { windowSeconds } });

  const lastTick = TICKS_A_SECOND * seconds;
  const clicksAt = Array.from({ length: lastTick + 1 }, (): string[] => []);
  for (let tick = 0; tick <= lastTick; tick++) {
    for (let made = 0; tick < lastTick && made < perSecond / TICKS_A_SECOND; made++) {
      service.app = isolates[random.below(isolates.length)];
      const context = visitor(random, 8);
      const { arm, token } = await service.choose("s", { context });
      const delay = Math.ceil(-TICKS_A_SECOND * clickSeconds * Math.log(1 - random.uniform()));
      if (clicks(random, context, arm)) clicksAt[Math.min(lastTick, tick + delay)].push(token);
    }
    for (const token of clicksAt[tick]) await service.reward({ token });
    await service.pass(1 / TICKS_A_SECOND);
  }
  await service.pass(45);
  const { busyMs } = watch;
  const { decisions, learned } = await service.stats("s");

  object.restart();
  const started = performance.now();
  await object.call("publish", []);
  return { perSecond: (1000 * decisions) / busyMs, decisions, learned, wakeMs: performance.now() - started };
}
