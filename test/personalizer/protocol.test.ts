import { describe, expect, test } from "vitest";
import { readDsjson } from "../../src/files/dsjson.ts";
import { featuresOf } from "../../src/wire/personalizer-features.ts";
import { serviceWith } from "../support/service.ts";

const actions = ["a", "b", "c"].map((id) => ({ id, features: [{ name: id }] }));
const slots = [
  { id: "hero", baselineAction: "b" },
  { id: "side", baselineAction: "a", features: [{ size: "small" }] },
];

async function loop(scenario = {}) {
  const service = await serviceWith({ arms: [], ...scenario });
  const key = await service.newKey("s");
  const post = (path, body?, sent = key, version = "v1.1-preview.3") =>
    service.send("POST", `/personalizer/${version}${path}`, body, { headers: { "ocp-apim-subscription-key": sent } });
  const settled = async () => {
    await service.pass(120);
    return service.stats("s");
  };
  return { service, key, post, settled };
}

describe("rank", () => {
  test("lists every action, the chosen one first and the excluded ones last", async () => {
    const { post } = await loop();
    for (let i = 0; i < 10; i++) {
      const { status, body } = await post("/rank", { actions, excludedActions: ["a"] });
      expect(status).toBe(201);
      expect(body.ranking[0].id).toBe(body.rewardActionId);
      expect(body.ranking[2]).toEqual({ id: "a", probability: 0 });
      expect(body.ranking[0].probability + body.ranking[1].probability).toBeCloseTo(1);
    }
  });

  test("takes nulls and unknown fields, and makes up an event id that can be rewarded", async () => {
    const { post, settled } = await loop();
    const nulls = { contextFeatures: null, excludedActions: null, eventId: null, deferActivation: null, other: 1 };
    const { body } = await post("/rank", { actions, ...nulls });
    expect((await post(`/events/${body.eventId}/reward`, { value: 0.5 })).status).toBe(204);
    expect(await settled()).toMatchObject({ decisions: 1, learned: 1, reward: 0.5 });
  });

  test.each(["a/b?c#d", "100% ü 日本", "%2F", "x".repeat(256)])("joins the event id %s", async (eventId) => {
    const { post, settled } = await loop();
    expect((await post("/rank", { actions, eventId })).body.eventId).toBe(eventId);
    await post(`/events/${encodeURIComponent(eventId)}/reward`, { value: 1 });
    expect((await settled()).rewards.joined).toBe(1);
  });

  test("learns a deferred event only once it is activated, whatever its reward", async () => {
    const { post, settled } = await loop();
    for (const eventId of ["seen", "unseen"]) {
      await post("/rank", { actions, eventId, deferActivation: true });
      await post(`/events/${eventId}/reward`, { value: 1 });
    }
    expect((await post("/events/seen/activate")).status).toBe(204);
    expect(await settled()).toMatchObject({ learned: 1, reward: 1, rewards: { joined: 1, unexposed: 1 } });
  });

  test("serves the baselines in apprentice mode, and learns from them", async () => {
    const { post, settled } = await loop({ serve: "control" });
    for (let i = 0; i < 10; i++) {
      expect((await post("/rank", { actions, excludedActions: ["a"] })).body.rewardActionId).toBe("b");
      const { body } = await post("/multislot/rank", { actions, slots });
      expect(body.slots.map((slot) => slot.rewardActionId)).toEqual(["b", "a"]);
    }
    expect((await settled()).learned).toBe(30);
  });

  test("respects the owner's pause, even of the baseline", async () => {
    const { post } = await loop({ serve: "control", arms: [{ id: "a", paused: true }] });
    for (let i = 0; i < 10; i++) expect((await post("/rank", { actions })).body.rewardActionId).not.toBe("a");
  });
});

describe("several slots", () => {
  test("each reward reaches the slot that it names, even before the rank does", async () => {
    const { post, settled } = await loop();
    await post("/multislot/events/e/reward", { reward: [{ slotId: "side", value: 0.25 }] });
    const { body } = await post("/multislot/rank", { actions, slots, eventId: "e", deferActivation: true });
    await post("/multislot/events/e/activate");
    const reward = [
      { slotId: "hero", value: 1 },
      { slotId: "footer", value: 1 },
    ];
    await post("/multislot/events/e/reward", { reward });
    const stats = await settled();
    const earned = body.slots.map((slot) => stats.arms.find(({ id }) => id === slot.rewardActionId).reward);
    expect(earned).toEqual([1, 0.25]);
    expect(stats).toMatchObject({ learned: 2, rewards: { joined: 2, orphaned: 1 } });
  });

  test("no slot is left without an action", async () => {
    const { post } = await loop();
    const narrow = [slots[0], { ...slots[1], excludedActions: ["b", "c"] }];
    const heroes = new Set();
    for (let i = 0; i < 30; i++) {
      const { body } = await post("/multislot/rank", { actions, slots: narrow });
      expect(body.slots[1]).toEqual({ id: "side", rewardActionId: "a" });
      heroes.add(body.slots[0].rewardActionId);
    }
    expect(heroes).toEqual(new Set(["b", "c"]));
  });
});

describe("refusals", () => {
  const withSlot = (change) => ({ actions, slots: [slots[0], { ...slots[1], ...change }] });

  test.each([
    ["/rank", "{", "BadRequest", "must be JSON"],
    ["/rank", {}, "InvalidRankRequest", "actions is required"],
    ["/rank", { actions: [] }, "InvalidRankRequest", "actions must"],
    ["/rank", { actions: [actions[0], actions[0]] }, "InvalidRankRequest", 'actions has the id "a" twice'],
    ["/rank", { actions, contextFeatures: ["x"] }, "InvalidRankRequest", "contextFeatures[0]"],
    ["/rank", { actions, excludedActions: ["a", "b", "c"] }, "InvalidRankRequest", "excludedActions"],
    ["/multislot/rank", withSlot({ baselineAction: "z" }), "InvalidRankRequest", "slots[1].baselineAction"],
    ["/multislot/rank", withSlot({ baselineAction: "b" }), "InvalidRankRequest", "slots[1].baselineAction"],
    ["/multislot/rank", withSlot({ id: "hero" }), "InvalidRankRequest", "slots"],
    ["/events/e/reward", {}, "InvalidRewardRequest", "value is required"],
    ["/events/e/reward", { value: -1 }, "InvalidRewardRequest", "reward.min"],
  ])("%s refuses %j", async (path, request, code, message) => {
    const { post, settled } = await loop();
    const { status, body } = await post(path, request);
    expect([status, body.error]).toEqual([400, { code, message: expect.stringContaining(message) }]);
    expect((await settled()).requests).toBe(0);
  });

  test("deep nesting is refused", async () => {
    const { post } = await loop();
    const deep = `{"actions":[{"id":"a"}],"contextFeatures":[{"x":${"[".repeat(5000)}${"]".repeat(5000)}}]}`;
    expect((await post("/rank", deep)).body.error.message).toMatch(/^contextFeatures is nested/);
  });

  test("only a scenario's own key and a known version will do", async () => {
    const { post, key, service } = await loop();
    for (const wrong of ["", "ebk.s.00", "ebk.other.00", service.adminKey]) {
      expect((await post("/rank", { actions }, wrong)).status).toBe(401);
      expect((await post("/events/e/reward", { value: 1 }, wrong)).status).toBe(401);
    }
    expect((await post("/rank", { actions }, key, "v9")).body.error.code).toBe("ResourceNotFound");
  });
});

test("features lose their notes and nothing else, in requests and in logs alike", async () => {
  const parts = [
    { user: { age: 30, _id: 7 }, tag: "x" },
    { user: { plan: "pro" }, tag: "y", _note: 1 },
  ];
  const features = { user: { age: 30, plan: "pro" }, tag: ["x", "y"] };
  expect(featuresOf(parts)).toEqual(features);
  const c = { FromUrl: parts, _multi: [{ _tag: "a", j: parts }] };
  const { value } = await readDsjson([
    JSON.stringify({ _label_cost: 0, _label_probability: 1, _labelIndex: 0, c }),
  ]).next();
  expect(value).toMatchObject({ context: features, eligible: [{ id: "a", features }] });
});
