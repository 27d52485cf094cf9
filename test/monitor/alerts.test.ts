import { createHmac } from "node:crypto";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { Random } from "../../src/core/random.ts";
import { publish } from "../../src/ledger/publisher.ts";
import { serviceWith } from "../support/service.ts";
import { startWebhook } from "./webhook-server.ts";

let hook;
beforeEach(async () => {
  hook = await startWebhook();
});
afterEach(() => {
  hook.stop();
  vi.restoreAllMocks();
});

const heard = () => hook.received.map(({ type, alert }) => `${alert?.monitor} ${type}`);
const onceEach = (monitor) => [`${monitor} alert.started`, `${monitor} alert.ended`];

/** A site that is visited in bursts every ten minutes. Its `run` takes what differs from a healthy day. */
async function site(scenario = {}, webhook = {}) {
  const service = await serviceWith({ holdout: 0.05, ...scenario, reward: { windowSeconds: 60, ...scenario.reward } });
  const { id, secret } = await service.admin("POST", "/v1/webhooks", { url: hook.url, ...webhook });
  const random = new Random(1);
  // The virtual clock must not run on while a real request is on its way.
  const pass = async (seconds) => {
    for (let left = seconds; left > 0; left -= 150) {
      await service.pass(Math.min(left, 150));
      await hook.settled();
    }
  };
  const run = async (hours, { visits = () => 30, rate = () => 0.5, context, delay = 0, event, decided } = {}) => {
    for (let step = 0; step < 6 * hours; step++) {
      const day = service.clock.time / 86_400_000;
      const rewards = [];
      const gap = () => -Math.log(random.uniform());
      for (let left = visits(day) - gap(); left > 0; left -= gap()) {
        const { arm, token } = await service.choose("s", { context: context?.(random) });
        if (random.uniform() < rate(day, arm)) rewards.push({ token, event: event?.(arm) });
      }
      await decided?.();
      await pass(delay);
      if (rewards.length > 0) await service.reward(rewards);
      await pass(600 - delay);
    }
  };
  return { service, id, secret, run, pass };
}

const FAULTS = {
  "traffic-stopped": ({ run }) => run(2, { visits: () => 0 }),
  "rewards-stopped": ({ run }) => run(3, { rate: () => 0 }),
  "reward-rate-fell": ({ run }) => run(4, { rate: () => 0.12 }),
  "late-rewards": ({ run }) => run(1, { delay: 200 }),
  "runaway-field": async ({ run }) => {
    await run(2, { visits: () => 200, context: (random) => ({ "<!channel>": `id${random.bits()}` }) });
    await run(2, { visits: () => 200 });
  },
  async "orphaned-rewards"({ service, run }) {
    const key = await service.newKey("s");
    const strays = () => Array.from({ length: 20 }, () => ({ eventId: `x${service.clock.random.bits()}` }));
    await run(2, { decided: () => service.reward(strays(), key) });
  },
  async "queue-lag"({ service, run }) {
    await service.choose("s");
    await service.pass(5);
    service.queue.held = true;
    await run(2);
    service.queue.held = false;
  },
  async "dead-letters"({ service, run }) {
    service.queue.held = true;
    await service.choose("s");
    await service.pass(5);
    const [message] = service.queue.waiting.splice(0);
    service.queue.held = false;
    vi.spyOn(console, "error").mockImplementation(() => {});
    vi.spyOn(service.object("s"), "call").mockRejectedValueOnce(new Error("broken"));
    await service.queue.deliver([{ ...message, attempts: 1000 }]);
    await run(1);
    expect(await service.admin("POST", "/v1/dead-letters/replay")).toMatchObject({ removed: 1, remaining: 0 });
  },
  async "learning-failed"({ service, run }) {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const learner = Object.getPrototypeOf(service.object("s").keeper.ledger.learner);
    const learn = vi.spyOn(learner, "learn").mockImplementation(() => {
      throw new Error("broken");
    });
    await run(1);
    learn.mockRestore();
  },
  async "storage-full"({ service, run }) {
    const bytes = vi.spyOn(service.object("s").store, "bytes").mockReturnValue(0.9 * LIMITS.storageBytes);
    await run(1);
    bytes.mockRestore();
  },
};

test.each(Object.keys(FAULTS))("%s alerts once, and resolves", async (monitor) => {
  const shop = await site();
  await shop.run(monitor === "reward-rate-fell" || monitor === "traffic-stopped" ? 26 : 3);
  await FAULTS[monitor](shop);
  await shop.run(5);
  expect(heard()).toEqual(onceEach(monitor));
  expect(hook.received[0].text).not.toMatch(/[<>]/);
  const { alerts } = await shop.service.admin("GET", "/v1/alerts");
  expect(alerts).toMatchObject([{ scenario: "s", monitor, ended: expect.any(String) }]);
});

describe("doing worse than the holdout alerts once, and resolves", () => {
  const arms = [{ id: "honest", control: true }, { id: "bait" }];

  test("in total", async () => {
    const shop = await site({ arms: [arms[0], { id: "bait", pinned: true }], holdout: 0.3 });
    await shop.run(6, { rate: (_, arm) => (arm === "bait" ? 0.25 : 0.5) });
    await shop.service.admin("PATCH", "/v1/scenarios/s", { serve: "control" });
    await shop.run(1);
    expect(heard()).toEqual(onceEach("worse-than-holdout"));
  });

  test("on one event", async () => {
    const shop = await site({
      arms,
      holdout: 0.3,
      reward: { events: { click: { value: 1 }, purchase: { value: 1 } } },
    });
    const rate = (_, arm) => (arm === "bait" ? 0.4 : 0.15);
    await shop.run(8, { rate, event: (arm) => (arm === "bait" ? "click" : "purchase") });
    expect(hook.received.map(({ alert }) => alert.subject)).toEqual(["purchase"]);
    await shop.run(12, { rate, event: () => "purchase" });
    expect(heard()).toEqual(onceEach("worse-than-holdout"));
  });
});

const wave = (day) => Math.sin(2 * Math.PI * day);

test.each([
  [
    "with daily cycles and quiet weekends",
    {
      visits: (day) => 30 * (1.02 + wave(day)) * (day % 7 < 2 ? 0.5 : 1),
      rate: (day, arm) => (arm === "a" ? 0.2 : 0.26) * (1 + 0.3 * wave(day + 0.2)),
    },
  ],
  ["at 200 visits a day", { visits: (day) => (200 / 144) * (1 + wave(day)), rate: () => 0.04 }],
])("a healthy week %s raises nothing", async (_, week) => {
  const shop = await site();
  const context = (random) => ({ country: `c${random.below(40)}`, query: `red shoes ${random.bits()}` });
  await shop.run(7 * 24, { ...week, context });
  expect((await shop.service.stats("s")).decisions).toBeGreaterThan(1200);
  expect(heard()).toEqual([]);
});

test("nights and weekends of no traffic at all are usual from the second week on", async () => {
  const shop = await site();
  const visits = (day) => (day % 1 > 0.37 && day % 1 < 0.73 && (day + 5) % 7 >= 2 ? 6 : 0);
  await shop.run(8 * 24, { visits });
  hook.received.length = 0;
  await shop.run(7 * 24, { visits });
  expect(heard()).toEqual([]);
});

test("at 200 visits a day, stopped traffic shows within a day", async () => {
  const shop = await site();
  await shop.run(3 * 24, { visits: () => 200 / 144 });
  await shop.run(24, { visits: () => 0 });
  expect(heard()).toEqual(["traffic-stopped alert.started"]);
});

describe("a webhook", () => {
  test("gets signed notices, again until it takes them, and the start before the end", async () => {
    const shop = await site();
    await shop.run(1);
    hook.refusals = 9;
    await FAULTS["storage-full"](shop);
    await shop.run(3);
    expect(hook.refusals).toBeLessThan(0);
    expect(heard()).toEqual(onceEach("storage-full"));
    const [{ body, headers }] = hook.received;
    const signed = `${headers["edgebandit-id"]}.${headers["edgebandit-timestamp"]}.${body}`;
    expect(headers["edgebandit-signature"]).toBe(createHmac("sha256", shop.secret).update(signed).digest("hex"));
  });

  test("does not hear a monitor that it mutes", async () => {
    const shop = await site({}, { mute: ["storage-full"] });
    await FAULTS["storage-full"](shop);
    expect((await shop.service.admin("GET", "/v1/alerts")).alerts).toHaveLength(1);
    expect(heard()).toEqual([]);
  });

  test("can be tested, and its address and secret are never shown again", async () => {
    const { service, id, secret } = await site();
    expect(await service.admin("POST", `/v1/webhooks/${id}/test`)).toMatchObject({ ok: true });
    hook.refusals = 1;
    expect(await service.admin("POST", `/v1/webhooks/${id}/test`)).toMatchObject({ ok: false, detail: /500/ });
    const shown = JSON.stringify([
      await service.admin("GET", "/v1/webhooks"),
      publish(service.object("s").keeper.ledger),
    ]);
    expect(shown).not.toMatch(new RegExp(`${secret}|/private-path`));
  });

  test.each([{ url: "hooks" }, { url: "ftp://127.0.0.1/" }, { mute: ["all"] }, { scenarios: ["typo"] }])(
    "is refused with %j",
    async (wrong) => {
      const { service } = await site();
      await expect(service.admin("POST", "/v1/webhooks", { url: hook.url, ...wrong })).rejects.toThrow(/: 40[04] /);
    },
  );
});

test("an abandoned scenario stops waking", async () => {
  const { service, run } = await site({ log: { days: 1 } }, { mute: ["traffic-stopped"] });
  await run(1);
  const wake = vi.spyOn(service.object("s").keeper, "wake");
  await service.pass(10 * 86_400);
  expect(service.object("s").alarm).toBeNull();
  expect(wake.mock.calls.length).toBeLessThan(50);
});
