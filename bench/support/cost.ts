import { Random } from "../../src/core/random.ts";
import { clicks, covers, offers, visitor } from "./shop.ts";

const TICKS_PER_SECOND = 10;

/** Counts what Cloudflare bills, per decide request, once a scenario is in its steady state. */
export async function measureCost(service, meter, { perSecond, isolates, windowSeconds, seconds, shelf }) {
  const random = new Random(1);
  const counts = { decides: 0, requests: 0, messages: 0, calls: 0, rows: 0, snapshotBytes: 0 };
  const object = service.object("s");
  const [call, send, wake] = [
    object.call.bind(object),
    service.queue.send.bind(service.queue),
    object.keeper.wake.bind(object.keeper),
  ];
  const { alarms } = object.keeper.surroundings;
  const { setAlarm } = alarms;
  object.call = async (name, args) => {
    counts.calls++;
    // Each batch is also one invocation of the consumer.
    if (name === "ingest") counts.requests++;
    const answer = await call(name, args);
    if (name === "publish")
      counts.snapshotBytes += [answer.value.model ?? [], ...answer.value.catalogue].reduce(
        (bytes, { length }) => bytes + length,
        0,
      );
    return answer;
  };
  object.keeper.wake = () => {
    counts.calls++;
    return wake();
  };
  alarms.setAlarm = (time) => {
    meter.rows++;
    return setAlarm(time);
  };
  service.queue.send = (body) => {
    counts.messages += Math.ceil((body.length + 100) / 64_000);
    return send(body);
  };

  await service.put("s", { arms: shelf ? covers(10_000) : offers(10), reward: { windowSeconds } });
  const apps = Array.from({ length: isolates }, () => service.newIsolate());
  const post = (path, body) => {
    counts.requests++;
    service.app = apps[random.below(isolates)];
    return service.ok("POST", path, body);
  };
  const due = new Map<number, (() => Promise<unknown>)[]>();
  const later = (tick, action) => due.set(tick, [...(due.get(tick) ?? []), action]);

  const warmUp = (windowSeconds + 10) * TICKS_PER_SECOND;
  let before = counts;
  for (let tick = 0; tick < warmUp + seconds * TICKS_PER_SECOND; tick++) {
    if (tick === warmUp) before = { ...counts, rows: meter.rows };
    for (const action of due.get(tick) ?? []) await action();
    due.delete(tick);
    for (; counts.decides < ((tick + 1) * perSecond) / TICKS_PER_SECOND; counts.decides++) {
      const context = visitor(random, 5);
      const page = shelf && { items: Array.from({ length: 30 }, () => `film${random.below(10_000)}`), defer: true };
      const { choices } = await post("/v1/scenarios/s/decide", { context, ...page });
      const tokens = choices.map(({ token }) => ({ token }));
      // Half of a shelf is seen, in two batches as the visitor scrolls.
      if (shelf)
        for (const [delay, seen] of [
          [10, tokens.slice(0, 10)],
          [50, tokens.slice(10, 15)],
        ])
          later(tick + delay, () => post("/v1/exposures", seen));
      const delay = Math.ceil(-Math.log(random.uniform()) * 0.1 * windowSeconds * TICKS_PER_SECOND);
      const rewarded = shelf ? clicks(random, context, choices[0].arm) : random.uniform() < 0.1;
      if (rewarded) later(tick + delay, () => post("/v1/rewards", tokens[0]));
    }
    await service.pass(1 / TICKS_PER_SECOND);
  }
  const after = { ...counts, rows: meter.rows };
  const each = Object.fromEntries(
    Object.keys(counts).map((name) => [name, (after[name] - before[name]) / (after.decides - before.decides)]),
  );
  const storedBytes = object.keeper.ledger.head.logBytes / counts.decides;

  // Every stored row is deleted in the end, and that is billed too.
  await service.pass(2 * windowSeconds + 60);
  const rowsBeforeExpiry = meter.rows;
  await service.pass(31 * 86_400);
  return { ...each, rows: each.rows + (meter.rows - rowsBeforeExpiry) / counts.decides, storedBytes };
}
