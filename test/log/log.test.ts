import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { visitorOf } from "../../src/core/sampler.ts";
import { openLog } from "../../src/files/index.ts";
import { all, scratchFiles } from "../support/files.ts";
import { serviceWith } from "../support/service.ts";
import { isStored, logOf, lookUp, raw, S, traffic } from "./rig.ts";

const file = scratchFiles();

describe("export", () => {
  test("gives each choice as it was, and holds back open windows", async () => {
    const arms = [{ id: "a", features: { price: 1 }, payload: "secret" }, { id: "b" }];
    const service = await serviceWith({ arms });
    const { id, choices } = await service.decide("s", { context: { price: 7 } });
    await service.reward({ token: choices[0].token, value: 0.5 });
    await service.pass(4);
    expect(await logOf(service)).toEqual([]);
    expect(await logOf(service, "?open=true")).toMatchObject([{ id, open: true }]);

    await service.admin("PATCH", `${S}/arms`, {
      upsert: [{ id: "a", features: { price: 2 } }, { id: "c" }],
      remove: ["b"],
    });
    await service.pass(20);
    const eligible = [{ id: "a", features: { price: 1 } }, { id: "b" }];
    const { arm, probability } = choices[0];
    expect(await logOf(service)).toEqual([
      {
        time: expect.any(String),
        id,
        context: { price: 7 },
        eligible,
        arm,
        probability,
        path: "thompson",
        reward: 0.5,
      },
    ]);
  });

  test("leaves out unseen choices and repeated event ids, and narrows each slot's arms", async () => {
    const service = await serviceWith({ arms: [{ id: "a" }, { id: "b" }, { id: "c" }] });
    const key = await service.newKey("s");
    await service.decide("s", { defer: true });
    for (const count of [2, 1]) await service.decide("s", { eventId: "e", count }, key);
    await service.pass(20);
    const rows = await logOf(service);
    expect(rows.map(({ id, slot, eligible }) => [id, slot, eligible.length])).toEqual([
      ["e", 0, 3],
      ["e", 1, 2],
    ]);
  });

  test("reads back the same in every format, and no cell is a formula", async () => {
    const service = await serviceWith({ arms: [{ id: "a" }, { id: "=1+1" }] });
    await traffic(service, 20, (i) => ({ context: { n: i } }));
    await service.pass(20);
    const read = async (format) => {
      const events = await all(await openLog(file(await service.admin("GET", `${S}/log?format=${format}`))));
      return events.map(({ id, time, arm, reward, probability }) => ({
        id,
        time,
        arm,
        reward: reward + 0,
        probability,
      }));
    };
    expect(await read("jsonl")).toHaveLength(20);
    for (const format of ["csv", "dsjson"]) expect(await read(format)).toEqual(await read("jsonl"));
    expect(await service.admin("GET", `${S}/log?format=csv`)).not.toMatch(/,"?=/);
  });

  test("takes a range of time, and refuses a bad one", async () => {
    const service = await serviceWith();
    for (let i = 0; i < 3; i++) {
      await traffic(service, 1);
      await service.pass(100);
    }
    const rows = await logOf(service);
    expect(await logOf(service, `?from=${rows[1].time}&to=${rows[2].time}`)).toEqual([rows[1]]);
    for (const query of ["from=yesterday", "from=2027-02-01&to=2027-01-01", "format=xml", "after=x", "form=2027-01-01"])
      expect((await raw(service, "GET", `${S}/log?${query}`)).status).toBe(400);
  });

  test("comes in bounded pages that add up to the stream", async () => {
    const arms = Array.from({ length: 300 }, (_, i) => ({ id: `arm${i}`, features: { text: "x".repeat(100) } }));
    const service = await serviceWith({ arms, policy: { name: "uniform" } });
    await traffic(service, 30, () => ({ count: 5 }));
    await service.pass(20);
    const pages = [];
    for (let after = ""; after !== null; ) {
      const response = await raw(service, "GET", `${S}/log?format=csv&paged=true${after && `&after=${after}`}`);
      pages.push(await response.text());
      after = response.headers.get("edgebandit-next");
    }
    expect(pages.length).toBeGreaterThan(2);
    expect(Math.max(...pages.map(({ length }) => length))).toBeLessThan(2.2e6);
    expect(pages.join("").split("\n")).toHaveLength(152);
    expect(pages.join("") === (await service.admin("GET", `${S}/log?format=csv`))).toBe(true);
  });

  test("never shows an omitted field, and removes it from storage, even if it is named afterwards", async () => {
    const service = await serviceWith({ log: { omit: ["user.email"] } });
    const [{ id }] = await traffic(service, 1, () => ({ context: { user: { email: "EMAIL", phone: "PHONE" } } }));
    await service.pass(4);
    expect((await logOf(service, "?open=true"))[0].context).toEqual({ user: { phone: "PHONE" } });
    expect((await lookUp(service, id)).context).toEqual({ user: { phone: "PHONE" } });
    await service.pass(20);
    expect([isStored(service, "EMAIL"), isStored(service, "PHONE")]).toEqual([false, true]);
    await service.admin("PATCH", S, { log: { omit: ["user.email", "user.phone"] } });
    await service.pass(1);
    expect(isStored(service, "PHONE")).toBe(false);
  });
});

describe("lookup", () => {
  test("follows a reward from pending to joined, or late", async () => {
    const service = await serviceWith();
    const [prompt, tardy, silent] = [await service.decide("s"), await service.decide("s"), await service.decide("s")];
    const unseen = await service.decide("s", { defer: true });
    const statuses = () =>
      Promise.all(
        [prompt, tardy, silent, unseen].map(async ({ choices }) => (await lookUp(service, choices[0].token)).status),
      );
    expect(await statuses()).toEqual(["pending", "pending", "pending", "pending"]);
    await service.reward({ token: prompt.choices[0].token });
    await service.pass(20);
    await service.reward({ token: tardy.choices[0].token });
    await service.pass(3);
    expect(await statuses()).toEqual(["joined", "late", "unrewarded", "unseen"]);
    expect((await lookUp(service, prompt.id)).choices).toMatchObject([
      {
        arm: prompt.choices[0].arm,
        reward: 1,
        final: true,
        learned: true,
        why: expect.stringMatching(/thompson.*2 eligible/),
      },
    ]);

    await service.admin("POST", `${S}/reset`);
    for (const id of ["nothing", prompt.choices[0].token, `${prompt.choices[0].token}0`])
      expect((await lookUp(service, id)).status).toBe("unknown");
  });

  test("shows a reward that waits for its event id, and then is an orphan", async () => {
    const service = await serviceWith();
    await service.reward({ eventId: "order/1" }, await service.newKey("s"));
    await service.pass(3);
    expect((await lookUp(service, "order/1")).status).toBe("pending");
    await service.pass(60);
    expect(await lookUp(service, "order/1")).toMatchObject({
      status: "unknown",
      explanation: expect.stringContaining("orphan"),
    });
  });

  test("is open to the scenario's key, without the context, and no other route of the log is", async () => {
    const service = await serviceWith();
    await service.put("other", { arms: [{ id: "a" }] });
    const [key, otherKey] = [await service.newKey("s"), await service.newKey("other")];
    await service.decide("s", { eventId: "e", context: { age: 30 } }, key);
    await service.pass(4);
    const { body } = await service.send("GET", `${S}/decisions/e`, undefined, { key });
    expect([body.status, body.context]).toEqual(["pending", undefined]);
    for (const wrong of [undefined, otherKey, "ebk.s.00", "wrong"])
      expect((await service.send("GET", `${S}/decisions/e`, undefined, { key: wrong })).status).toBe(401);
    for (const route of [
      "GET /log",
      "GET /backup",
      "POST /log/erase",
      "POST /import",
      "POST /restore",
      "POST /retrain",
    ]) {
      const [method, path] = route.split(" ");
      expect((await service.send(method, S + path, undefined, { key })).status).toBe(401);
    }
  });
});

describe("erasure", () => {
  test("removes one visitor's rows, ids and rewards, and keeps the counts", async () => {
    const service = await serviceWith();
    const key = await service.newKey("s");
    const names = ["ANN", "BOB"];
    await traffic(
      service,
      1100,
      (i) => ({ userId: names[i % 2], eventId: `${names[i % 2]}-${i}`, context: { name: names[i % 2] } }),
      key,
    );
    await service.reward({ userId: "ANN", id: "ANN-ORDER" }, key);
    await service.pass(20);
    const before = await service.stats("s");
    const erase = () => service.admin("POST", `${S}/log/erase`, { userId: "ANN" });
    expect([await erase(), await erase(), await erase()]).toEqual([
      { erased: 500, next: "" },
      { erased: 50 },
      { erased: 0 },
    ]);

    expect((await logOf(service)).map(({ context }) => context.name)).toEqual(Array(550).fill("BOB"));
    expect((await lookUp(service, "ANN-0")).status).toBe("unknown");
    expect((await service.stats("s")).arms).toEqual(before.arms);
    await service.pass(7 * 3600);
    expect(isStored(service, visitorOf("ANN", service.object("s").keeper.ledger.head.salt))).toBe(false);
    expect(isStored(service, "ANN")).toBe(false);
  });

  test("reaches a decision that was still on its way, and spares later ones", async () => {
    const service = await serviceWith();
    await service.decide("s", { userId: "ann", context: { visit: 1 } });
    expect(await service.admin("POST", `${S}/log/erase`, { userId: "ann" })).toEqual({ erased: 0 });
    await service.pass(5);
    await service.decide("s", { userId: "ann", context: { visit: 2 } });
    await service.pass(70);
    expect((await logOf(service)).map(({ context }) => context)).toEqual([{ visit: 2 }]);
  });
});

test("a live scenario is evaluated from its closed decisions", async () => {
  const service = await serviceWith({ policy: { name: "uniform" } });
  expect((await service.send("POST", `${S}/evaluate`, {}, { key: service.adminKey })).status).toBe(409);
  await traffic(service, 400);
  await service.pass(20);
  await traffic(service, 10);
  await service.pass(4);
  const policies = ["always:a", "always:b", { name: "ucb1" }];
  const report = await service.admin("POST", `${S}/evaluate`, { policies });
  expect(report).toMatchObject({ events: 400, best: "always:a", truncated: false });
  expect(report.results[0].estimate).toBeGreaterThan(0.95);
  expect(await service.admin("POST", `${S}/evaluate`, { limit: 100 })).toMatchObject({ events: 100, truncated: true });
});

test("the log gives each item's arms as they were, through any run of changes", async () => {
  const random = new Random(1);
  const armOf = (id) => ({ id, item: `item${random.below(3)}`, features: { size: random.below(100) } });
  const arms = new Map(Array.from({ length: 12 }, (_, i) => [`arm${i}`, armOf(`arm${i}`)]));
  const service = await serviceWith({ arms: [...arms.values()] });
  const byId = (a, b) => a.id.localeCompare(b.id);
  const expected = [];
  for (let round = 0; round < 60; round++) {
    const id = `arm${random.below(16)}`;
    const removing = arms.has(id) && random.uniform() < 0.3;
    if (removing) arms.delete(id);
    else arms.set(id, armOf(id));
    await service.admin("PATCH", `${S}/arms`, removing ? { remove: [id] } : { upsert: [arms.get(id)] });
    const item = random.uniform() < 0.8 ? [...arms.values()][random.below(arms.size)].item : undefined;
    await service.decide("s", { items: item && [item] });
    const offered = [...arms.values()].filter((arm) => arm.item === (item ?? arm.item));
    expected.push(offered.map(({ id, features }) => ({ id, features })).sort(byId));
    await service.pass(1);
  }
  await service.pass(20);
  expect((await logOf(service)).map(({ eligible }) => eligible.sort(byId))).toEqual(expected);
});
