import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { serviceWith } from "../support/service.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const ids = (length) => times(length, (i) => `i${i}`);
const arms = (length) => ids(length).map((id) => ({ id }));
const nested = (depth) => (depth === 0 ? 1 : { inner: nested(depth - 1) });
const keyed = (length, value) => Object.fromEntries(ids(length).map((id) => [id, value]));

test("docs/limits.md gives every limit, with its value", () => {
  const units = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, days: 86_400 };
  const rows = [...read("docs/limits.md").matchAll(/^\| `(\w+)` *\| ([\d,e]+) ?(\w*) *\|/gm)];
  const documented = rows.map(([, name, value, unit]) => [
    name,
    Number(value.replaceAll(",", "")) * (units[unit] ?? 1),
  ]);
  const rates = parse(read("wrangler.toml")).ratelimits.map(({ name, simple }) => [name, simple.limit]);
  expect(Object.fromEntries(documented)).toEqual({ ...LIMITS, ...Object.fromEntries(rates) });
});

const DECIDE = ["POST", "/v1/scenarios/s/decide"];
const PUT = ["PUT", "/v1/scenarios/t"];

test.each([
  ["publicBodyBytes", DECIDE, (size) => "{}".padEnd(size), "the body"],
  ["adminBodyBytes", PUT, (size) => '{"arms": []}'.padEnd(size), "the body"],
  ["featureValues", DECIDE, (size) => ({ context: keyed(size, 1) }), "context"],
  ["featureDepth", DECIDE, (size) => ({ context: nested(size) }), "context"],
  ["featureCharacters", DECIDE, (size) => ({ context: { t: "x".repeat(size - 1) } }), "context"],
  ["idCharacters", DECIDE, (size) => ({ userId: "x".repeat(size) }), "userId"],
  ["armsPerRequest", DECIDE, (size) => ({ arms: arms(size) }), "arms"],
  ["choicesPerDecision", DECIDE, (size) => ({ items: ids(size) }), "items"],
  ["arms", PUT, (size) => ({ arms: arms(size), policy: { name: "uniform" } }), "arms"],
  ["rewardEvents", PUT, (size) => ({ arms: [], reward: { events: keyed(size, { value: 1 }) } }), "reward.events"],
  ["rewardMagnitude", PUT, (size) => ({ arms: [], reward: { max: size } }), "reward.max"],
  ["windowSeconds", PUT, (size) => ({ arms: [], reward: { windowSeconds: size } }), "reward.windowSeconds"],
  ["eventsPerRequest", ["POST", "/v1/rewards"], (size) => times(size, () => ({ scenario: "s", eventId: "e" })), "list"],
])("%s is accepted at its value, and refused by name just past it", async (limit, [method, path], bodyOf, field) => {
  const service = await serviceWith();
  const send = (size) => service.send(method, path, bodyOf(size), { key: service.adminKey });
  expect((await send(LIMITS[limit])).status).toBeLessThan(300);
  const { status, body } = await send(LIMITS[limit] + 1);
  expect([400, 413]).toContain(status);
  expect(body.error.message).toContain(field);
});

test("arms that come to more than their limit are refused, and the scenario stays as it was", async () => {
  const service = await serviceWith();
  const large = (count) => arms(count).map((arm) => ({ ...arm, payload: "–".padEnd(10_000, "x") }));
  const fitting = Math.floor(LIMITS.catalogueBytes / 10_100);
  await service.put("s", { arms: large(fitting) });
  const more = { upsert: large(fitting + 20).slice(fitting) };
  const { status, body } = await service.send("PATCH", "/v1/scenarios/s/arms", more, { key: service.adminKey });
  expect([status, body.error.message]).toEqual([413, expect.stringContaining("arms come to more than")]);
  expect((await service.admin("GET", "/v1/scenarios/s")).arms).toEqual(large(fitting));
});

test("a body that states a length over the limit is refused unread", async () => {
  const service = await serviceWith();
  const init = { method: "POST", body: new ReadableStream(), duplex: "half", headers: { "content-length": "999999" } };
  expect((await service.fetch(DECIDE[1], init)).status).toBe(413);
});

test("scenarios, keys and scenarios in one request stop at their limits", async () => {
  const service = await serviceWith();
  const statusOf = async (...request) => (await service.send(...request, { key: service.adminKey })).status;
  for (let i = 0; i < LIMITS.keysPerScenario; i++) await service.newKey("s");
  expect(await statusOf("POST", "/v1/scenarios/s/keys", {})).toBe(409);
  expect(await statusOf("POST", "/v1/decide", { scenarios: keyed(LIMITS.scenariosPerRequest + 1, {}) })).toBe(400);
  for (const name of ids(LIMITS.scenarios - 1)) await service.env.REGISTRY.getByName().call("add", [name]);
  expect(await statusOf(...PUT, { arms: [] })).toBe(409);
  expect(await statusOf("PUT", "/v1/scenarios/s", { arms: [] })).toBe(200);
});

test("a full object sheds its oldest decisions, and goes on learning", async () => {
  const service = await serviceWith();
  const { store } = service.object("s");
  const context = { text: "x".repeat(10_000) };
  const used = store.bytes.bind(store);
  const elsewhere = LIMITS.storageBytes - used() - 300_000;
  vi.spyOn(store, "bytes").mockImplementation(() => elsewhere + used());
  const tokens = [];
  for (let i = 0; i < 100; i++) {
    tokens.push((await service.choose("s", { context })).token);
    await service.pass(5);
  }
  await service.reward([{ token: tokens[0] }, { token: tokens[99] }]);
  await service.pass(20);
  const { learned, rewards, pipeline } = await service.stats("s");
  expect([learned, rewards.joined, rewards.late]).toEqual([100, 1, 1]);
  expect(pipeline.storageBytes).toBeLessThan(LIMITS.storageBytes + 20_000);
});

describe("what Cloudflare limits and the local runtime does not:", () => {
  // Three bytes a character. The test queue refuses a message that the real one would.
  const wide = (length) => "語".repeat(length);

  test("the largest decisions and lists of rewards fit the queue's messages", async () => {
    const service = await serviceWith();
    const exclude = times(126, () => wide(256));
    expect((await service.send(...DECIDE, { exclude: [...exclude, ...exclude] })).status).toBe(413);
    for (const size of [126, 126, ...times(20, () => 30)])
      await service.choose("s", { exclude: exclude.slice(0, size) });
    const rewards = times(LIMITS.eventsPerRequest, (i) => ({
      scenario: "s",
      eventId: `${i}${wide(70)}`,
      id: wide(70),
    }));
    await service.reward(rewards, service.adminKey);
    await service.pass(5);
    expect(await service.stats("s")).toMatchObject({ decisions: 22, rewards: { pending: 500 } });
  });

  test("a backlog of large decisions is taken in and learned a few megabytes at a time", async () => {
    const service = await serviceWith();
    const object = service.object("s");
    const call = vi.spyOn(object, "call");
    for (let i = 0; i < 300; i++) await service.choose("s", { context: { text: wide(15_000) } });
    await service.pass(5);
    const ingested = call.mock.calls.filter(([name]) => name === "ingest");
    expect(Math.max(...ingested.map(([, [bodies]]) => Buffer.concat(bodies).length))).toBeLessThan(2 ** 21);
    const learn = vi.spyOn(object.keeper.ledger.learner, "learn");
    await service.pass(20);
    expect(Math.max(...learn.mock.calls.map(([batch]) => batch.length))).toBeLessThan(100);
    expect((await service.stats("s")).learned).toBe(300);
  });

  test("a batch for a broken object stays within an invocation's 1,000 calls", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const service = await serviceWith();
    await service.choose("s");
    await service.pass(2.5);
    const [message] = service.queue.waiting.splice(0);
    const broken = Object.assign(new Error("broken"), { retryable: true });
    const call = vi.spyOn(service.object("s"), "call").mockRejectedValue(broken);
    await service.queue.deliver(times(100, () => message));
    expect(call.mock.calls.length).toBeLessThan(500);
  });

  test("the queues' settings are within the platform's", () => {
    const [events, dead] = parse(read("wrangler.toml")).queues.consumers;
    expect(events.dead_letter_queue).toBe(dead.queue);
    for (const { max_batch_size, max_retries } of [events, dead])
      expect(Math.max(max_batch_size, max_retries)).toBeLessThanOrEqual(100);
  });

  test("an isolate drops the snapshots that it has used least when they pass its budget", async () => {
    const service = await serviceWith();
    const large = {
      arms: arms(500).map((arm) => ({ ...arm, payload: "x".repeat(15_000) })),
      policy: { name: "uniform" },
    };
    for (const name of ["first", "second", "third"]) {
      await service.put(name, large);
      await service.choose(name);
      await service.pass(0.1);
    }
    const calls = ["third", "first"].map((name) => vi.spyOn(service.object(name), "call"));
    for (const name of ["third", "first"]) await service.choose(name);
    expect(calls.map(({ mock }) => mock.calls.length)).toEqual([0, 1]);
  });
});

test.each([
  ["are large", 1, 12_000],
  ["come on top of a full list", 1000, 60],
])("decisions are all stored when the passed arms %s", async (_, listed, characters) => {
  const arms = Array.from({ length: listed }, (_, i) => ({ id: `a${i}`, payload: "x".repeat(8300) }));
  const service = await serviceWith({ arms, policy: { name: "thompson" } });
  const key = await service.newKey("s");
  for (let request = 0; request < 160; request++) {
    const passed = [0, 1, 2, 3, 4].map((i) => ({ id: `p${request}-${i}`, features: { t: "y".repeat(characters) } }));
    const { choices } = await service.decide("s", { arms: passed, count: 5 }, key);
    await service.reward({ token: choices[0].token });
    if (request % 40 === 39) await service.pass(5);
  }
  await service.pass(30);
  expect(await service.stats("s")).toMatchObject({ decisions: 800, rewards: { joined: 160 } });
});
