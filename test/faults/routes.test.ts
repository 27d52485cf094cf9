import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.ts";
import { toBytes } from "../../src/core/utf8.ts";
import { serviceWith } from "../support/service.ts";
import { damaged, runs } from "./fuzz.ts";

const AWKWARD = [
  ...["", "a", "__proto__", "constructor", "toString", "\ud800", "\0", "x".repeat(300), "2027-02-30T00:00:00Z"],
  ...[0, -1, 1, 2, 0.5, 1e-300, 1e300, 2 ** 53, null, true, [], {}, [[]], [null], ["a", "a"], { toJSON: 1 }],
  JSON.parse('{"__proto__": {"polluted": true}}'),
];
const anything = fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD), weight: 3 }, fc.jsonValue({ maxDepth: 3 }));

function pathsOf(value, path = []) {
  const children = typeof value === "object" && value !== null ? Object.keys(value) : [];
  return [path, ...children.flatMap((key) => pathsOf(value[key], [...path, key]))];
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: replaced(value[key], rest, replacement),
  });
}

async function soundRequests() {
  const arms = [
    { id: "a", item: "film", features: { price: 3, tags: ["x"] }, payload: { src: "/a" }, control: true },
    { id: "b", item: "film", cluster: "c", prior: { rate: 0.1, weight: 5 }, endsAt: "2030-01-01T00:00:00Z" },
  ];
  const events = { click: { value: 1 }, purchase: { value: "amount", repeat: true } };
  const reward = { min: 0, max: 1, default: 0, windowSeconds: 10, aggregate: "sum", events };
  const service = await serviceWith({ arms, reward, policy: { name: "linear-thompson" } });
  const { token } = await service.choose("s");
  const context = { device: "tv", basket: { total: 12.5, items: ["x", 2] } };
  const scenario = { arms, reward, policy: { name: "linucb", alpha: 1 }, holdout: 0.1, edgeContext: ["hour"] };
  const settings = { access: { origins: ["https://shop.example"] }, log: { days: 2, omit: ["device"] } };
  await service.put("t", scenario);
  const requests = [
    ["POST", "/v1/scenarios/s/decide", { context, eligible: ["a", "b"], exclude: ["c"], count: 2, ranking: true }],
    ["POST", "/v1/scenarios/s/decide", { items: ["film"], userId: "u", defer: true }],
    ["POST", "/v1/scenarios/s/decide", { arms, eventId: "e", slots: [{ exclude: ["b"] }, {}] }],
    ["POST", "/v1/decide", { context, userId: "u", scenarios: { s: { context }, t: { preview: "a" } } }],
    ["POST", "/v1/rewards", [{ token, event: "click", id: "1" }]],
    ["POST", "/v1/rewards", { scenario: "s", userId: "u", event: "purchase", value: 3, arm: "a" }],
    ["POST", "/v1/exposures", [{ token }, { scenario: "s", eventId: "e", slot: 0 }]],
    ["PUT", "/v1/scenarios/t", { ...scenario, ...settings }],
    ["PATCH", "/v1/scenarios/t", { reward, policy: { name: "linucb", alpha: 2 }, ...settings }],
    ["PATCH", "/v1/scenarios/t/arms", { upsert: arms, remove: ["z"] }],
  ];
  return { service, requests };
}

test("whatever is sent, the answer is a success or a 4xx, and what was taken is learned without a fault", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const { service, requests } = await soundRequests();
  const seen = new Set();
  const cases = [fc.constantFrom(...requests), fc.nat(), anything, fc.boolean(), fc.nat(4)];
  const property = fc.asyncProperty(...cases, async ([method, path, sound], where, value, keyed, kind) => {
    const paths = pathsOf(sound);
    const body =
      kind === 0
        ? damaged(toBytes(JSON.stringify(sound)), new Random(where))
        : JSON.stringify(replaced(sound, paths[where % paths.length], value));
    const headers = keyed || method !== "POST" ? { authorization: `Bearer ${service.adminKey}` } : {};
    const response = await service.fetch(path, { method, body, headers });
    const answer = await response.json();
    seen.add(response.status);
    expect(response.status).toBeLessThan(500);
    if (!response.ok) expect(answer).toEqual({ error: { code: expect.any(String), message: expect.any(String) } });
    for (const choice of answer.choices ?? []) if (choice) expect(choice.probability).toBeGreaterThan(0);
    await service.pass(0.05);
  });
  await fc.assert(property, runs(3000));
  await service.pass(60);
  const { decisions, learned } = await service.stats("s");
  expect([...seen]).toEqual(expect.arrayContaining([200, 202, 400, 401]));
  expect([learned, log.mock.calls, {}.polluted]).toEqual([decisions, [], undefined]);
});
