import { Random } from "../../src/core/random.ts";
import { decodeMessage, encodeMessage } from "../../src/wire/message.ts";
import { covers } from "./shop.ts";

const WINDOW_SECONDS = 120;
const PACK = 20;
const PATH = "/v1/scenarios/s";

/** Packs from real requests. Traffic is made by copying them, which is far quicker than deciding. */
async function samplePacks(service, random: Random, { arms, fields }) {
  const packs = [];
  service.queue.held = true;
  for (let made = 0; made < 100 * PACK; made++) {
    const values = Array.from({ length: fields }, (_, i) => [`field${i}`, `value${random.below(3 + (i % 8))}`]);
    await service.decide("s", { context: Object.fromEntries(values), items: [`film${random.below(arms / 5)}`] });
    if (made % PACK === PACK - 1) await service.pass(3);
  }
  for (const { body } of service.queue.waiting.splice(0)) packs.push(decodeMessage(body).pack);
  service.queue.held = false;
  return packs;
}

/** Times the object alone, and counts its rows, by whatever label is current. */
function stopwatch(object, meter) {
  const totals = {};
  const watch = { label: "", totals };
  const timed =
    (action, labelOf) =>
    async (...args) => {
      const [started, rows] = [performance.now(), meter.rows];
      const result = await action(...args);
      totals[labelOf()] ??= { ms: 0, rows: 0 };
      totals[labelOf()].ms += performance.now() - started;
      totals[labelOf()].rows += meter.rows - rows;
      return result;
    };
  object.call = timed(object.call.bind(object), () => watch.label);
  object.ring = timed(object.ring.bind(object), () => watch.alarms ?? watch.label);
  return watch;
}

/** Brings one scenario to a size, and then measures each of its object's operations. */
export async function measureScale(service, meter, size) {
  const { arms, perSecond, logSeconds, scenarios, reward = {} } = size;
  const random = new Random(1);
  const { clock } = service;
  const object = service.object("s");
  const watch = stopwatch(object, meter);
  const results = {};
  /** `action` may return how many units of work it did. */
  const measure = async (label: string, times: number, action) => {
    watch.label = label;
    let units = 0;
    for (let time = 0; time < times; time++) units += Number(await action(time)) || 1;
    watch.label = "";
    results[label] = { ms: watch.totals[label].ms / units, rows: watch.totals[label].rows / units };
  };
  const get = (path: string) => async () => void (await service.admin("GET", PATH + path));

  const scenario = { arms: covers(arms / 5), reward: { windowSeconds: WINDOW_SECONDS, ...reward } };
  await measure("Creating the scenario", 1, async () => void (await service.put("s", scenario)));
  const templates = await samplePacks(service, random, size);
  const { epoch } = object.keeper.ledger.head;
  const events = Object.keys(reward.events ?? {});
  const sent = [];
  const send = async (parts) => {
    const messages = parts.map((part) => encodeMessage({ scenario: "s", epoch, sent: clock.time, ...part }).slice());
    for (let at = 0; at < messages.length; at += 100) await object.call("ingest", [messages.slice(at, at + 100)]);
  };
  const packsOf = (second: number, count: number) =>
    Array.from({ length: count }, () => {
      const pack = { ...templates[sent.length % templates.length], second, id: sent.length };
      sent.push({ second, pack: pack.id });
      return { pack };
    });
  let nonce = 0;
  const rewardOf = (target) => {
    const worth = { value: 1, event: events[nonce % events.length], rule: "first", keyed: true };
    return { reports: [{ target, fact: { nonce: nonce++, time: clock.time, exposes: true, reward: worth } }] };
  };
  const rewardsAmong = (latest: number, count: number) =>
    Array.from({ length: count }, () => rewardOf({ ...sent.at(-1 - random.below(latest)), index: random.below(PACK) }));
  const second = () => Math.floor(clock.time / 1000);
  const firstLesson = Math.min(600, scenario.reward.windowSeconds);

  // The log: a pack for each of many earlier seconds, all learned.
  await send(Array.from({ length: logSeconds }, (_, i) => packsOf(second() - logSeconds + i, 1)).flat());
  await send(rewardsAmong(logSeconds, 2000));
  await service.pass(firstLesson + 30);

  // The pending decisions: one window's traffic, a tenth of it rewarded.
  const packs = perSecond / PACK;
  for (let passed = 0; passed < WINDOW_SECONDS - 20; passed++) {
    await send([...packsOf(second(), packs), ...rewardsAmong(packs, perSecond / 10)]);
    await service.pass(1);
  }
  const pending = sent.length - logSeconds;
  await measure("Storing 1,000 decisions", 10, async () => {
    await service.pass(1);
    await send(packsOf(second(), packs));
    return perSecond / 1000;
  });
  await measure("Joining 100 rewards from all over the window", 5, () => send(rewardsAmong(pending, 100)));

  await service.pass(firstLesson - WINDOW_SECONDS + 15);
  await measure("Learning 1,000 decisions, a second's worth at a time", 10, async () => {
    const before = object.keeper.ledger.head.learned;
    await service.pass(1);
    return (object.keeper.ledger.head.learned - before) / 1000 || Number.MIN_VALUE;
  });
  let { edition } = (await object.call("publish", [])).value;
  await measure("Publishing a new model", 5, async () => {
    watch.alarms = "";
    await service.pass(1);
    watch.alarms = undefined;
    ({ edition } = (await object.call("publish", [edition])).value);
  });

  const id = (at: number) => [sent[at].second, sent[at].pack, 0].map((part) => part.toString(36)).join("-");
  await measure("Stats", 3, get("/stats"));
  await measure("Overview, after a lesson", 1, get("/overview"));
  await measure("A page of arms", 3, get("/arms"));
  await measure("Timeline", 3, get("/timeline"));
  await measure("Segments", 3, get("/segments"));
  await measure("Explaining a context", 3, async () => {
    await service.admin("POST", `${PATH}/explain`, { context: { field0: "value1" }, item: "film1" });
  });
  await measure("Changing one arm", 3, async (time) => {
    await service.admin("PATCH", `${PATH}/arms`, { upsert: [{ id: `film${time}-0`, paused: true }] });
  });
  await measure("Changing a setting", 3, async (time) => {
    await service.admin("PATCH", PATH, { holdout: 0.1 + time / 10 });
  });
  await measure("Looking up a decision", 5, (time) => get(`/decisions/${id(time * 7)}`)());
  await measure("Exporting 1,000 choices", 2, async () => {
    return ((await service.admin("GET", `${PATH}/log?paged=true&open=true`)).split("\n").length - 1) / 1000;
  });
  const from = new Date(clock.time).toISOString();
  for (let change = 0; change < 20; change++) {
    await service.admin("PATCH", `${PATH}/arms`, { upsert: [{ id: `film${change}-1`, features: { change } }] });
    await service.decide("s", { items: [`film${change}`] });
  }
  await service.pass(4);
  await measure("Exporting across 20 changes of arms", 1, get(`/log?paged=true&open=true&from=${from}`));
  // A backend's rewards by visitor each wait in the agenda for as long as the log is kept.
  await send(Array.from({ length: logSeconds }, (_, i) => rewardOf({ visitor: (2 ** 50 + i).toString(16) })));
  await measure("Erasing a visitor", 3, async (time) => {
    const userId = `visitor${time}`;
    watch.label = "";
    await service.reward({ scenario: "s", userId, event: events[0] }, service.adminKey);
    await service.pass(1);
    watch.label = "Erasing a visitor";
    await service.admin("POST", `${PATH}/log/erase`, { userId });
  });
  await measure("Waking and publishing, in full flow", 3, async () => {
    object.restart();
    await object.call("publish", []);
  });

  await service.admin("POST", `${PATH}/retrain`, {});
  await measure("Retraining, for each 1,000 choices", 1, async () => {
    await clock.advance(4);
    return (await service.admin("DELETE", `${PATH}/retrain`)).choices / 1000;
  });

  const pages = [];
  const megabytes = () => pages.reduce((bytes, { length }) => bytes + length, 0) / 2 ** 20;
  await measure("Backing up, for each MB", 1, async () => {
    let next;
    do {
      const { value } = await object.call("backupPage", [next]);
      pages.push(value.page);
      next = value.next;
    } while (next);
    return megabytes();
  });
  await measure("Restoring, for each MB", 1, async () => {
    for (const page of pages) await object.call("restorePage", [page]);
    while ((await service.admin("GET", `${PATH}/restore`)).state !== "none") await clock.advance(1);
    return megabytes();
  });

  for (let i = 1; i < scenarios; i++) await service.put(`other${i}`, { arms: covers(1) });
  const started = performance.now();
  for (let time = 0; time < 3; time++) await service.admin("GET", "/v1/scenarios");
  results["Listing scenarios"] = { ms: (performance.now() - started) / 3, rows: 0 };
  return results;
}
