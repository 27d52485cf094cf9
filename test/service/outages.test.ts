import { beforeEach, describe, expect, test, vi } from "vitest";
import { pack, unpack } from "../../src/core/codec.ts";
import { LIMITS } from "../../src/core/limits.ts";
import { countsModel } from "../../src/core/models/counts.ts";
import { registerPolicy } from "../../src/core/policies/registry.ts";
import { uniform } from "../../src/core/policies/uniform.ts";
import { toBytes } from "../../src/core/utf8.ts";
import { consume } from "../../src/ingest/consumer.ts";
import { serviceWith } from "../support/service.ts";

beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));

const never = () => new Promise(() => {});
const overloaded = Object.assign(new Error("overloaded"), { overloaded: true });
const other = { arms: [{ id: "a" }], policy: { name: "thompson" }, reward: { windowSeconds: 10 } };

/** The messages that `send` puts on the queue, which are kept from their object. */
async function caught(service, send) {
  service.queue.held = true;
  await send();
  await service.pass(3);
  service.queue.held = false;
  return service.queue.waiting.splice(0);
}

/** Lets time pass until a request is answered. */
async function answered(service, request, seconds) {
  await service.pass(0);
  await service.pass(seconds);
  return Promise.race([request, "no answer"]);
}

describe("the consumer", () => {
  test("finishes a batch although one scenario's object hangs", async () => {
    const service = await serviceWith();
    await service.put("other", other);
    const messages = await caught(service, () => Promise.all([service.choose("s"), service.choose("other")]));
    vi.spyOn(service.object("s"), "call").mockImplementation(never);
    const deliveries = messages.map((message) => ({ ...message, ack: vi.fn(), retry: vi.fn() }));
    expect(await answered(service, consume(deliveries, service.env, service.clock), 10)).toBeUndefined();
    expect(deliveries.map(({ ack, retry }) => [ack.mock.calls.length, retry.mock.calls.length])).toEqual([
      [0, 1],
      [1, 0],
    ]);
  });

  test("lets a poisoned message's neighbours through, and keeps it as a dead letter", async () => {
    const service = await serviceWith();
    const [[spoiled], [sound]] = [
      await caught(service, () => service.choose("s")),
      await caught(service, () => service.choose("s")),
    ];
    const message = unpack(spoiled.body);
    const bodies = [pack({ ...message, pack: { ...message.pack, details: toBytes("[[") } }), toBytes("junk"), "1e12"];
    await service.queue.deliver([...bodies.map((body, i) => ({ ...spoiled, id: `bad${i}`, body })), sound]);
    await service.pass(30);
    expect(await service.stats("s")).toMatchObject({ decisions: 1, learned: 1 });
    await service.pass(7200);
    const { letters } = await service.admin("GET", "/v1/dead-letters");
    expect(letters.map(({ scenario }) => scenario)).toEqual([null, null, "s"]);
    expect(await service.admin("POST", "/v1/dead-letters/replay")).toMatchObject({ removed: 0, remaining: 3 });
    await service.admin("DELETE", "/v1/scenarios/s");
    expect(await service.admin("DELETE", "/v1/dead-letters")).toMatchObject({ removed: 2, remaining: 0 });
  });

  test("keeps what a broken object could not take, and a replay counts it once", async () => {
    const service = await serviceWith();
    const messages = await caught(service, async () => service.reward({ token: (await service.choose("s")).token }));
    const call = vi.spyOn(service.object("s"), "call").mockRejectedValue(new Error("broken"));
    await service.queue.deliver(messages);
    await service.pass(7200);
    call.mockRestore();
    expect((await service.admin("GET", "/v1/dead-letters?scenario=s")).count).toBe(2);
    expect(await service.admin("POST", "/v1/dead-letters/replay")).toMatchObject({ removed: 2, remaining: 0 });
    await service.queue.deliver(messages);
    await service.pass(100);
    expect(await service.stats("s")).toMatchObject({ decisions: 1, learned: 1, rewards: { joined: 1, duplicate: 0 } });
  });

  test("replays past letters that keep failing", async () => {
    const service = await serviceWith();
    const [sound] = await caught(service, () => service.choose("s"));
    const letter = (id, body) => ({ id, scenario: "s", time: 0, body });
    const bad = Array.from({ length: 450 }, (_, i) => letter(`bad${i}`, toBytes("junk")));
    await service.env.REGISTRY.getByName().call("keepDeadLetters", [[...bad, letter("sound", sound.body)]]);
    const { removed, next } = await service.admin("POST", "/v1/dead-letters/replay");
    expect(removed).toBe(0);
    const rest = await service.admin("POST", `/v1/dead-letters/replay?after=${encodeURIComponent(next)}`);
    expect(rest).toEqual({ removed: 1, remaining: 450, next: null });
  });
});

describe("learning", () => {
  const counts = countsModel(0);
  const open = (state, world) => {
    const model = counts.open(state, world);
    const learn = (examples, lesson) => {
      model.learn(examples, lesson);
      if (examples.some(({ arm }) => arm.arm.id === "b")) throw new Error("a bug in the policy");
    };
    return { ...model, learn };
  };
  registerPolicy({ ...uniform, name: "fragile", model: () => ({ ...counts, key: "fragile", open }) });

  test("goes on past a pack that makes the policy throw, and counts it", async () => {
    const service = await serviceWith({ policy: { name: "fragile" } });
    for (const arm of "aabaa") {
      service.app = service.newIsolate();
      await service.choose("s", { eligible: [arm] });
    }
    await service.pass(20);
    const expected = { decisions: 5, learned: 4, pipeline: { failed: 1 }, policy: { observations: 4 } };
    expect(await service.stats("s")).toMatchObject(expected);
  });

  test.each([
    ["refused", () => Promise.reject(new Error("down"))],
    ["left hanging", never],
  ])("goes on after its marker was %s", async (_, fault) => {
    const service = await serviceWith();
    await service.choose("s");
    await service.pass(5);
    service.object("s").ring = () => void service.object("s").keeper.wake();
    const send = vi.spyOn(service.queue, "send").mockImplementationOnce(fault);
    await service.pass(60);
    expect([send.mock.calls.length, (await service.stats("s")).learned]).toEqual([2, 1]);
  });

  test("waits after an outage for the rewards that newer messages have overtaken", async () => {
    const service = await serviceWith();
    const { token } = await service.choose("s");
    await service.pass(5);
    const call = vi.spyOn(service.object("s"), "call").mockRejectedValue(overloaded);
    await service.reward({ token });
    await service.pass(610);
    call.mockRestore();
    await service.choose("s");
    let stats = await service.stats("s");
    for (let second = 0; second < 200 && stats.learned === 0; second++) {
      await service.pass(1);
      stats = await service.stats("s");
    }
    expect([stats.learned > 0, stats.rewards.joined]).toEqual([true, 1]);
  });

  test("does not take the quiet of its own waiting for another outage", async () => {
    const service = await serviceWith();
    await service.choose("s");
    await service.pass(5);
    service.queue.held = true;
    await service.pass(300);
    await service.choose("s");
    await service.pass(3);
    service.queue.held = false;
    await service.queue.deliver(service.queue.waiting.splice(0));
    await service.pass(75);
    expect((await service.stats("s")).learned).toBe(2);
  });

  test("is not hurried by an isolate whose clock is an hour fast", async () => {
    const service = await serviceWith({ reward: { windowSeconds: 600 } });
    const [message] = await caught(service, () => service.choose("s"));
    const fast = unpack(message.body);
    await service.queue.deliver([{ ...message, body: pack({ ...fast, sent: fast.sent + 3_600_000 }) }]);
    await service.pass(590);
    expect((await service.stats("s")).learned).toBe(0);
  });

  test("learns everything after a long outage, which is no sign of being outrun", async () => {
    const arms = Array.from({ length: 100 }, (_, i) => ({ id: `arm${i}`, item: `item${i}` }));
    const service = await serviceWith({ arms });
    for (let page = 0; page < 400; page++) await service.decide("s", { items: arms.map(({ item }) => item) });
    const object = service.object("s");
    const setAlarm = object.setAlarm.bind(object);
    // The object goes down for ten minutes after its first pass, with most of the work still to do.
    vi.spyOn(object, "setAlarm").mockImplementation((time) => {
      const { learned } = object.keeper.ledger.head;
      return setAlarm(learned > 0 && learned < 15_000 ? time + 600_000 : time);
    });
    await service.pass(60);
    expect(object.keeper.ledger.head.learned).toBeLessThan(15_000);
    await service.pass(600);
    expect((await service.stats("s")).learned).toBe(40_000);
  });
});

describe("while the queue is down", () => {
  test("a send that hangs ends in a 503", async () => {
    const service = await serviceWith();
    const { token } = await service.choose("s");
    vi.spyOn(service.queue, "send").mockImplementation(never);
    expect((await answered(service, service.send("POST", "/v1/rewards", { token }), 21)).status).toBe(503);
  });

  test("a send that failed after the queue took it is tried again, and adds to a sum once", async () => {
    const service = await serviceWith({ reward: { aggregate: "sum" } });
    const { token } = await service.choose("s");
    const send = service.queue.send.bind(service.queue);
    vi.spyOn(service.queue, "send").mockImplementationOnce((body) => send(body).then(() => Promise.reject(overloaded)));
    await service.reward({ token }, service.adminKey);
    await service.pass(5);
    expect(await service.stats("s")).toMatchObject({ reward: 1, pipeline: { redelivered: 1 } });
  });

  test("decisions go on in bounded memory, and those that are dropped are counted", async () => {
    const service = await serviceWith();
    const send = vi.spyOn(service.queue, "send").mockRejectedValue(overloaded);
    const context = { text: "x".repeat(15_000) };
    for (let i = 0; i < 700; i++) await service.choose("s", { context });
    await service.pass(60);
    send.mockRestore();
    for (let i = 0; i < 10; i++) {
      await service.choose("s");
      await service.pass(3);
    }
    const { decisions, pipeline } = await service.stats("s");
    expect(decisions + pipeline.lost).toBe(710);
    expect((15_000 * decisions) / LIMITS.unsentBytes).toBeCloseTo(1, 1);
  });
});

test("requests that wait for a first snapshot from a hung object all get a 503 in time", async () => {
  const service = await serviceWith();
  vi.spyOn(service.object("s"), "call").mockImplementation(never);
  const requests = Array.from({ length: 5 }, () => service.send("POST", "/v1/scenarios/s/decide", {}));
  const statuses = Promise.all(requests).then((answers) => answers.map(({ status }) => status));
  expect(await answered(service, statuses, 6)).toEqual([503, 503, 503, 503, 503]);
});

describe("an isolate that has not heard of a change", () => {
  async function withChange(change) {
    const service = await serviceWith();
    const behind = service.app;
    const { token } = await service.choose("s");
    await service.pass(1);
    service.app = service.newIsolate();
    await change(service);
    service.app = behind;
    return { service, token };
  }

  test("takes a reward that the new range allows", async () => {
    const { service, token } = await withChange((s) => s.admin("PATCH", "/v1/scenarios/s", { reward: { max: 5 } }));
    expect(await service.reward({ token, value: 4 })).toEqual({ accepted: 1 });
  });

  test("passes on rewards by event id and visitor for decisions made since a reset", async () => {
    const { service, token } = await withChange(async (s) => {
      await s.admin("POST", "/v1/scenarios/s/reset");
      await s.decide("s", { eventId: "new" }, s.adminKey);
      await s.decide("s", { userId: "visitor" });
    });
    const rewards = [{ scenario: "s", eventId: "new" }, { scenario: "s", userId: "visitor" }, { token }];
    await service.reward(rewards, service.adminKey);
    await service.pass(30);
    expect((await service.stats("s")).rewards).toMatchObject({ joined: 2, stale: 1 });
  });
});

test("a visitor's purchase finds a decision that the queue held back", async () => {
  const service = await serviceWith({ reward: { windowSeconds: 600 } });
  const held = await caught(service, () => service.choose("s", { userId: "visitor" }));
  await service.reward({ scenario: "s", userId: "visitor" }, service.adminKey);
  await service.pass(3600);
  expect((await service.stats("s")).rewards).toMatchObject({ joined: 0, orphaned: 1 });
  await service.queue.deliver(held);
  await service.pass(6 * 3600);
  expect((await service.stats("s")).rewards).toMatchObject({ joined: 1, orphaned: 0 });
});

test("events that come after their decision was deleted are counted once, however often they come", async () => {
  const service = await serviceWith({ log: { days: 1 } });
  const held = await caught(service, async () => service.reward({ token: (await service.choose("s")).token }));
  await service.choose("s");
  await service.pass(2 * 86_400);
  for (let i = 0; i < 2; i++) await service.queue.deliver(held);
  expect(await service.stats("s")).toMatchObject({ rewards: { expired: 1 }, pipeline: { lost: 1, redelivered: 2 } });
});

test("a batch that fills the index of visitors is stored whole", async () => {
  const service = await serviceWith();
  const messages = await caught(service, async () => {
    for (let i = 0; i < 8192; i++) await service.choose("s", { userId: `visitor-${i}` });
  });
  await service.queue.deliver(messages);
  service.object("s").restart();
  await service.pass(60);
  expect(await service.stats("s")).toMatchObject({ decisions: 8192, learned: 8192 });
});
