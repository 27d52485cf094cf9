import { expect, test, vi } from "vitest";
import { Learner } from "../../src/core/learner.ts";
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
  const awake = object.keeper.ledger.learner.publish();
  object.restart();
  const load = vi.spyOn(Learner, "load");
  const { value } = await object.call("publish", []);
  expect(Buffer.compare(value.model, awake)).toBe(0);
  expect(load).not.toHaveBeenCalled();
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
