import { createHash } from "node:crypto";
import { expect, test, vi } from "vitest";
import { pack } from "../../src/core/codec.ts";
import { Random } from "../../src/core/random.ts";
import { studyOf } from "../../src/ledger/counts/study.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { statsOf } from "../../src/ledger/stats.ts";
import { openPublication } from "../../src/wire/publication.ts";
import { serviceWith } from "../support/service.ts";

const armsOf = (items) =>
  Array.from({ length: 2 * items }, (_, i) => ({ id: `arm${i}`, item: `item${Math.floor(i / 2)}` }));
const storedSnapshots = (service) => service.object("s").store.keys("~snapshot/", "~snapshot0", 9);

test("a large scenario that has slept publishes its latest model without loading the learner", async () => {
  const service = await serviceWith({ arms: armsOf(1_000) });
  const object = service.object("s");
  for (let lesson = 0; lesson < 2; lesson++) {
    await service.reward({ token: (await service.choose("s", { items: ["item0"] })).token });
    await service.pass(30);
  }
  const awake = pack(object.keeper.ledger.learner.publish());
  object.restart();
  const get = vi.spyOn(object.store, "get");
  const { value } = await object.call("publish", []);
  expect(Buffer.compare(value.model, awake)).toBe(0);
  expect(get).not.toHaveBeenCalledWith("learner");
  expect(storedSnapshots(service)).toHaveLength(1);

  await service.put("s", { arms: armsOf(10) });
  await service.pass(1);
  expect(storedSnapshots(service)).toEqual([]);
});

test("a busy scenario stores no snapshot between its lessons", async () => {
  const service = await serviceWith({ arms: armsOf(1_000) });
  await service.pass(1);
  const before = storedSnapshots(service);
  for (let second = 0; second < 30; second++) {
    await service.choose("s", { items: ["item0"] });
    await service.pass(1);
  }
  expect((await service.stats("s")).learned).toBeGreaterThan(10);
  expect(storedSnapshots(service)).toEqual(before);
});

test("a batch of rewards writes the counts of a large catalogue once", async () => {
  const events = Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`event${i}`, { value: 0.1 }]));
  const service = await serviceWith({ arms: armsOf(25_000), reward: { events, windowSeconds: 600 } });
  const { choices } = await service.decide("s", { items: Array.from({ length: 40 }, (_, i) => `item${i}`) });
  const rewards = choices.map(({ token }, i) => ({ token, event: `event${i % 8}` }));
  await service.reward(rewards.slice(0, 8));
  await service.pass(5);
  const put = vi.spyOn(service.object("s").store, "put");
  await service.reward(rewards.slice(8));
  await service.pass(5);
  expect((await service.stats("s")).rewards.joined).toBe(40);
  expect(put.mock.calls.filter(([key]) => key === "tally")).toHaveLength(1);
});

/** A scenario whose every per-arm array is large, and whose arms have all been met. */
async function largeService() {
  const service = await serviceWith({ arms: armsOf(9_000), policy: { name: "linear-thompson" } });
  const visit = async (...items) => {
    const { choices } = await service.decide("s", {
      context: { odd: items[0] % 2 },
      items: items.map((i) => `item${i}`),
    });
    await service.reward({ token: choices[0].token });
    await service.pass(20);
  };
  await visit(8_999, 8_998);
  return { service, object: service.object("s"), visit };
}

const patchArms = (service, patch) => service.admin("PATCH", "/v1/scenarios/s/arms", patch);
const hex = (value) => createHash("sha1").update(pack(value)).digest("hex");
const armsIn = ({ entries }) => entries.map(({ arm, row, since }) => [arm, row, since]);

test("a lesson, or a change of one arm, stores and sends a small part of a large scenario", async () => {
  const { service, object, visit } = await largeService();
  const whole = (await object.call("publish", [])).value;
  let held = openPublication(whole, undefined);
  const sizeOf = (parts) => parts.reduce((bytes, { length }) => bytes + length, 0);
  const put = vi.spyOn(object.store, "put");
  const stored = () =>
    sizeOf(put.mock.calls.filter(([key]) => /learner|catalogue|tally|study/.test(key)).map(([, value]) => value));
  for (const change of [() => visit(5, 6), () => patchArms(service, { upsert: [{ id: "arm7", paused: true }] })]) {
    put.mockClear();
    await change();
    const update = (await object.call("publish", [held.edition])).value;
    held = openPublication(update, held);
    expect(stored()).toBeLessThan(object.keeper.ledger.learner.save().length / 20);
    expect(sizeOf([update.model, ...update.catalogue])).toBeLessThan(sizeOf([whole.model, ...whole.catalogue]) / 50);
  }
  expect(held.catalogue.get("arm7").arm.paused).toBe(true);
});

test("isolates that follow by changes, and an object that wakes, have the whole of a large scenario", async () => {
  const { service, object, visit } = await largeService();
  const random = new Random(1);
  const isolates = [undefined, undefined];
  const bases = new Set();
  for (let round = 0; round < 24; round++) {
    await visit(...Array.from({ length: 30 }, (_, i) => 300 * i + random.below(300)));
    const upsert = Array.from({ length: round % 8 === 7 ? 3_000 : 2 }, () => random.below(18_200));
    await patchArms(service, {
      upsert: [...new Set(upsert)].map((i) => ({ id: `arm${i}`, item: `item${i >> 1}`, payload: round })),
      remove: [`arm${18_200 + round}`, `arm${2 * round + 1}`].filter((id) => !upsert.includes(Number(id.slice(3)))),
    });
    const viewOf = (ledger) =>
      hex([ledger.learner.state(), armsIn(ledger.catalogue), statsOf(ledger).arms, studyOf(ledger)]);
    expect(viewOf(Ledger.open(object.store))).toBe(viewOf(object.keeper.ledger));
    bases.add(object.keeper.ledger.head.catalogueBase);
    if (round % 10 === 9) object.restart();

    const fresh = openPublication((await object.call("publish", [])).value, undefined);
    for (const turn of round % 3 === 0 ? [0, 1] : [0]) {
      const held = openPublication((await object.call("publish", [isolates[turn]?.edition])).value, isolates[turn]);
      expect(hex([held.arrays, armsIn(held.catalogue)])).toBe(hex([fresh.arrays, armsIn(fresh.catalogue)]));
      isolates[turn] = held;
    }
  }
  expect(isolates[0].arrays.length).toBeGreaterThan(1);
  expect(bases.size).toBeGreaterThan(1);
});

test("a backup of a large scenario replaces a small one, and the other way round", async () => {
  const { service, object, visit } = await largeService();
  await patchArms(service, { remove: ["arm0"] });
  await visit(3, 4);
  await service.put("small", { arms: [{ id: "a" }] });
  const backUp = async (name) => {
    const pages = [];
    for (let next; next || pages.length === 0; ) {
      const { value } = await service.object(name).call("backupPage", [next]);
      pages.push(value.page);
      next = value.next;
    }
    return {
      pages,
      arms: (await service.stats(name)).arms,
      learner: hex(service.object(name).keeper.ledger.learner.state()),
    };
  };
  const backups = { small: await backUp("s"), s: await backUp("small") };
  for (const [name, { pages, ...expected }] of Object.entries(backups)) {
    for (const page of pages) await service.object(name).call("restorePage", [page]);
    await service.pass(5);
    expect(await backUp(name)).toMatchObject(expected);
  }
  expect(object.store.keys("base/", "base0", 9)).toEqual([]);
});

test("an isolate with an older model is also answered from the stored snapshot", async () => {
  const { object, visit } = await largeService();
  const { edition } = (await object.call("publish", [])).value;
  await visit(1);
  object.restart();
  const get = vi.spyOn(object.store, "get");
  expect((await object.call("publish", [edition])).value.model).toBeDefined();
  expect(get).not.toHaveBeenCalledWith("learner");
});

test("stats list every arm of a large catalogue once, in order", async () => {
  for (const items of [0, 500, 1_001]) {
    const service = await serviceWith({ arms: armsOf(items) });
    expect((await service.stats("s")).arms).toEqual(armsOf(items).map((arm) => ({ ...arm, decisions: 0, reward: 0 })));
  }
});
