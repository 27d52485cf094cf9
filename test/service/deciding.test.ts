import { describe, expect, test, vi } from "vitest";
import { serviceWith } from "../support/service.ts";
import { START } from "../support/virtual-clock.ts";

const DECIDE = "/v1/scenarios/s/decide";
const offered = async (service, request = {}, key?) =>
  (await service.decide("s", { ...request, ranking: true }, key)).ranking.map(({ arm }) => arm).sort();

describe("a decision", () => {
  test("has the contract's shape, from plain text and any origin", async () => {
    const service = await serviceWith({ arms: [{ id: "a", payload: { src: "/a.jpg" } }] });
    const { body, headers } = await service.send(
      "POST",
      DECIDE,
      { context: { secret: "swordfish" } },
      { headers: { "content-type": "text/plain" } },
    );
    expect(body).toEqual({
      id: expect.any(String),
      choices: [
        { arm: "a", probability: 1, payload: { src: "/a.jpg" }, token: expect.stringMatching(/^[\w.-]{20,120}$/) },
      ],
    });
    expect(headers.get("access-control-allow-origin")).toBe("*");
    expect((await service.send("OPTIONS", DECIDE)).status).toBe(204);
  });

  test.each([
    [{ context: [] }, 400, "context"],
    [{ context: { text: "x".repeat(20_000) } }, 400, "context"],
    [`{"context":{"a":${"[".repeat(5000)}${"]".repeat(5000)}}}`, 400, "nested"],
    ['{"context":{"a":1e999}}', 400, "context"],
    [{ eligible: "a" }, 400, "eligible"],
    [{ eligible: ["gone"] }, 400, "eligible"],
    [{ exclude: ["a", "b"] }, 400, "exclude"],
    [{ count: 0 }, 400, "count"],
    [{ count: 2, items: ["x"] }, 400, "items"],
    [{ contxt: {} }, 400, "contxt"],
    [[], 400, "object"],
    ["x".repeat(300_000), 413, "bytes"],
    [{ eventId: "e" }, 401, "eventId"],
    [{ arms: [{ id: "free" }] }, 401, "arms"],
    [{ preview: "a" }, 401, "preview"],
  ])("bad request %# is refused by name, and counts nothing", async (body, status, field) => {
    const service = await serviceWith();
    const response = await service.send("POST", DECIDE, body);
    expect([response.status, response.body.error.message]).toEqual([status, expect.stringContaining(field)]);
    await service.pass(20);
    expect((await service.stats("s")).decisions).toBe(0);
  });

  test("for an unknown name creates no object", async () => {
    const service = await serviceWith();
    for (const name of ["nope", "no%20pe", "x".repeat(500)])
      expect((await service.send("POST", `/v1/scenarios/${name}/decide`)).status).toBe(404);
    expect([...service.objects.keys()]).toEqual(["s"]);
  });

  test("follows start and end times to the millisecond, with no new snapshot", async () => {
    const at = (seconds) => new Date(START + 1000 * seconds).toISOString();
    const service = await serviceWith({
      arms: [
        { id: "a", endsAt: at(2) },
        { id: "b", startsAt: at(1) },
        { id: "c", paused: true },
      ],
    });
    expect(await offered(service)).toEqual(["a"]);
    await service.pass(1);
    expect(await offered(service)).toEqual(["a", "b"]);
    await service.pass(1);
    expect(await offered(service, { eligible: ["a", "b", "c"] })).toEqual(["b"]);
  });

  test("sees another isolate's change within one refresh", async () => {
    const service = await serviceWith();
    const first = service.app;
    await service.decide("s");
    service.app = service.newIsolate();
    await service.admin("PATCH", "/v1/scenarios/s/arms", { upsert: [{ id: "a", paused: true }] });
    service.app = first;
    await service.pass(5);
    await service.decide("s");
    await service.pass(0);
    expect(await offered(service)).toEqual(["b"]);
  });

  test.each([7, 20, 27, 100])("is fresh on a quiet isolate, %i s after its last visit", async (gap) => {
    const service = await serviceWith();
    const quiet = service.app;
    await service.decide("s");
    await service.pass(gap - 6.5);
    service.app = service.newIsolate();
    await service.admin("PATCH", "/v1/scenarios/s/arms", { upsert: [{ id: "a", paused: true }] });
    await service.pass(6.5);
    service.app = quiet;
    expect(await offered(service)).toEqual(["b"]);
  });

  test("stops refreshing within 30 s of the last visit", async () => {
    const service = await serviceWith();
    await service.decide("s");
    await service.pass(30);
    const call = vi.spyOn(service.object("s"), "call");
    await service.pass(300);
    expect(call.mock.calls.filter(([name]) => name === "publish")).toEqual([]);
  });

  test("comes from the last snapshot while the object is down", async () => {
    const service = await serviceWith();
    await service.decide("s");
    vi.spyOn(console, "error").mockImplementation(() => {});
    vi.spyOn(service.object("s"), "call").mockRejectedValue(new Error("down"));
    await service.pass(120);
    expect(await offered(service)).toEqual(["a", "b"]);
    service.app = service.newIsolate();
    expect((await service.send("POST", DECIDE)).status).toBe(503);
  });

  test("for several scenarios counts all of them or none", async () => {
    const service = await serviceWith();
    await service.put("t", { arms: [{ id: "x", item: "film" }] });
    expect(
      (await service.send("POST", "/v1/decide", { scenarios: { s: {}, t: { count: -1 } } })).body.error.message,
    ).toContain("scenarios.t.count");
    const { decisions } = await service.ok("POST", "/v1/decide", {
      context: { device: "tv" },
      scenarios: { s: { count: 2 }, t: { items: ["film", "gone"] } },
    });
    expect(decisions).toMatchObject({ s: { choices: [{}, {}] }, t: { choices: [{ arm: "x" }, null] } });
    await service.pass(5);
    expect([(await service.stats("s")).decisions, (await service.stats("t")).decisions]).toEqual([2, 1]);
  });

  test("learns from the device when the scenario asks the edge for it", async () => {
    const service = await serviceWith({
      policy: { name: "linear-thompson" },
      edgeContext: ["device", "country", "hour", "weekday"],
    });
    const agents = {
      a: "Mozilla/5.0 (iPhone) Mobile Safari/605.1",
      b: "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/130.0",
    };
    const visit = async (wanted) =>
      await service.ok("POST", DECIDE, { ranking: true }, { headers: { "user-agent": agents[wanted] } });
    for (let i = 0; i < 400; i++) {
      const wanted = i % 2 ? "a" : "b";
      const [{ arm, token }] = (await visit(wanted)).choices;
      if (arm === wanted) await service.reward({ token });
      await service.pass(0.5);
    }
    expect([(await visit("a")).ranking[0].arm, (await visit("b")).ranking[0].arm]).toEqual(["a", "b"]);
  });
});

describe("access", () => {
  test("a restricted arm is served only with a key, and a revoked key stops working", async () => {
    const service = await serviceWith({ arms: [{ id: "a" }, { id: "half-price", restricted: true }] });
    const { key, id } = await service.admin("POST", "/v1/scenarios/s/keys");
    expect(await offered(service)).toEqual(["a"]);
    expect((await service.send("POST", DECIDE, { eligible: ["half-price"] })).status).toBe(400);
    expect(await offered(service, {}, key)).toEqual(["a", "half-price"]);
    expect(JSON.stringify(await service.admin("GET", "/v1/scenarios/s/keys"))).not.toContain(key);
    await service.admin("DELETE", `/v1/scenarios/s/keys/${id}`);
    expect((await service.send("POST", DECIDE, {}, { key })).status).toBe(401);
  });

  test("a key opens only its own scenario", async () => {
    const service = await serviceWith({ access: { requireKey: true } });
    await service.put("t", { arms: [{ id: "x" }] });
    const [own, other] = [await service.newKey("s"), await service.newKey("t")];
    const statusWith = async (key) => (await service.send("POST", DECIDE, {}, { key })).status;
    expect([
      await statusWith(undefined),
      await statusWith(other),
      await statusWith(other.replace(".t.", ".s.")),
      await statusWith(own),
    ]).toEqual([401, 401, 401, 200]);
    const { token } = await service.choose("s", {}, own);
    expect((await service.send("POST", "/v1/rewards", { token })).status).toBe(401);
  });

  test("other origins are refused", async () => {
    const service = await serviceWith({ access: { origins: ["https://shop.example"] } });
    const from = async (origin) => (await service.send("POST", DECIDE, {}, { headers: { origin } })).status;
    expect([await from("https://shop.example"), await from("https://other.example")]).toEqual([200, 403]);
  });

  test("a preview serves even a paused arm, and counts nothing", async () => {
    const service = await serviceWith({ arms: [{ id: "a" }, { id: "b", paused: true }] });
    const { arm, token } = await service.choose("s", { preview: "b" }, await service.newKey("s"));
    await service.reward({ token });
    await service.pass(30);
    expect(arm).toBe("b");
    expect(await service.stats("s")).toMatchObject({ decisions: 0, rewards: { joined: 0, orphaned: 0 } });
  });

  test("arms passed by a backend are learned, and never served to a visitor", async () => {
    const service = await serviceWith({ arms: [{ id: "house" }] });
    const key = await service.newKey("s");
    const arms = [{ id: "x" }, { id: "y" }];
    for (let i = 0; i < 150; i++) {
      const { arm, token } = await service.choose("s", { arms }, key);
      if (arm === "y") await service.reward({ token });
      await service.pass(0.5);
    }
    expect((await service.decide("s", { arms, ranking: true }, key)).ranking[0]).toEqual({
      arm: "y",
      probability: expect.closeTo(1, 1),
    });
    expect(await offered(service)).toEqual(["house"]);
    expect(await offered(service, { eligible: ["house", "y"] })).toEqual(["house"]);
  });
});
