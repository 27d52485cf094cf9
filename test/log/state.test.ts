import { describe, expect, test } from "vitest";
import { serviceWith } from "../support/service.ts";
import { logOf, raw, S, traffic } from "./rig.ts";

const counts = async (service, name = "s") => {
  const { decisions, learned, reward, arms, policy } = await service.stats(name);
  return { decisions, learned, reward, arms, policy };
};

describe("retraining", () => {
  const arms = Array.from({ length: 20 }, (_, i) => ({ id: i === 0 ? "a" : `arm${i}` }));

  test("goes in steps through restarts, and learns each choice once", async () => {
    const service = await serviceWith({ arms, policy: { name: "uniform" } });
    await traffic(service, 450, () => ({ count: 20 }));
    await service.pass(20);
    await traffic(service, 10);
    await service.pass(4);
    await service.admin("POST", `${S}/retrain`, { policy: { name: "greedy" } });
    const seen = [];
    for (let step = 0; step < 3; step++) {
      service.object("s").restart();
      await service.clock.advance(1);
      const { state, choices } = await service.admin("GET", `${S}/retrain`);
      seen.push([state, choices, (await service.admin("GET", S)).policy.name]);
    }
    expect(seen).toEqual([
      ["running", 4000, "uniform"],
      ["running", 8000, "uniform"],
      ["done", 9000, "greedy"],
    ]);
    await service.pass(60);
    expect((await service.choose("s")).arm).toBe("a");
  });

  test("hands over a long window's instalments, so that they still add up", async () => {
    const service = await serviceWith({ reward: { windowSeconds: 7200 } });
    await traffic(service, 200);
    await service.pass(700);
    await traffic(service, 50);
    await service.pass(5);
    await service.admin("POST", `${S}/retrain`, { policy: { name: "ucb1" } });
    await service.pass(8000);
    expect((await service.stats("s")).policy).toMatchObject({ policy: "ucb1", observations: 250 });
  });

  test("keeps the old model if it is cancelled, overtaken or has nothing to learn from", async () => {
    const service = await serviceWith();
    const outcome = async (meanwhile) => {
      await service.admin("POST", `${S}/retrain`, { policy: { name: "ucb1" } });
      await meanwhile();
      await service.pass(1);
      return [(await service.admin("GET", `${S}/retrain`)).state, (await service.admin("GET", S)).policy.name];
    };
    expect(await outcome(() => {})).toEqual(["failed", "thompson"]);
    await traffic(service, 10);
    await service.pass(20);
    expect(await outcome(() => service.admin("DELETE", `${S}/retrain`))).toEqual(["cancelled", "thompson"]);
    expect(await outcome(() => service.admin("PATCH", S, { policy: { name: "greedy" } }))).toEqual([
      "cancelled",
      "greedy",
    ]);
    expect((await raw(service, "POST", `${S}/retrain`, '{"policy":{"name":"nope"}}')).status).toBe(400);
  });
});

async function backUp(service, between = async () => {}) {
  const pages = [];
  for (let after = ""; after !== null; ) {
    const response = await raw(service, "GET", `${S}/backup${after && `?after=${after}`}`);
    if (!response.ok) throw new Error(await response.text());
    pages.push(new Uint8Array(await response.arrayBuffer()));
    after = response.headers.get("edgebandit-next");
    if (after) await between();
  }
  return pages;
}

async function restore(service, pages, path = S) {
  const statuses = [];
  for (const page of pages) statuses.push((await raw(service, "POST", `${path}/restore`, page)).status);
  return statuses;
}

/** A scenario whose backup has three pages. */
async function large() {
  const service = await serviceWith();
  for (let round = 0; round < 6; round++) {
    await traffic(service, 100, () => ({ context: { text: "x".repeat(15_000) } }));
    await service.pass(3);
  }
  await service.pass(20);
  return service;
}

describe("backup and restore", () => {
  test("a large backup shows one moment, and what came meanwhile is not lost", async () => {
    const service = await large();
    const before = await counts(service);
    const pages = await backUp(service, async () => {
      await traffic(service, 5);
      await service.pass(20);
    });
    expect(pages).toHaveLength(3);
    await service.pass(180);
    const { learned, rewards, arms } = await service.stats("s");
    expect([learned, rewards.joined]).toEqual([610, arms[0].decisions]);

    await service.put("copy", { arms: [] });
    expect(await restore(service, [pages[0], ...pages], "/v1/scenarios/copy")).toEqual([200, 200, 200, 200]);
    service.object("copy").restart();
    await service.pass(1);
    expect(await counts(service, "copy")).toEqual(before);
    expect(await logOf(service, "", "/v1/scenarios/copy")).toHaveLength(600);
    expect(service.object("copy").store.keys("~", "\uffff", 10)).toEqual([]);
    expect((await service.choose("copy")).token).toMatch(/^1\.copy\./);
  });

  test("a scenario that is half replaced refuses changes, which the restore would undo, and gives no counts", async () => {
    const service = await large();
    await restore(service, await backUp(service));
    expect((await service.admin("GET", `${S}/restore`)).state).toBe("replacing");
    const changes = [
      ["PUT", S, { arms: [{ id: "c" }] }],
      ["PATCH", S, { holdout: 0.1 }],
      ["PATCH", `${S}/arms`, { remove: ["a"] }],
      ["POST", `${S}/reset`, undefined],
    ];
    const reads = ["stats", "overview", "arms", "segments", "timeline"].map((path) => [
      "GET",
      `${S}/${path}`,
      undefined,
    ]);
    for (const change of [...changes, ...reads])
      expect((await service.send(...change, { key: service.adminKey })).status).toBe(409);
    await service.pass(1);
    expect((await service.admin("PATCH", S, { holdout: 0.1 })).holdout).toBe(0.1);
  });

  test("a change during a backup is reported, and an abandoned backup lets go", async () => {
    const service = await large();
    await expect(backUp(service, () => service.admin("PATCH", S, { holdout: 0.1 }))).rejects.toThrow(/changed during/);
    await traffic(service, 5);
    await service.pass(240);
    expect((await service.stats("s")).learned).toBe(605);
  });

  test("a damaged, disordered or partial restore changes nothing and leaves nothing", async () => {
    const service = await large();
    const pages = await backUp(service);
    await traffic(service, 5);
    await service.pass(20);
    const before = await counts(service);
    const damaged = pages[1].map((byte, i) => (i === 5000 ? byte ^ 1 : byte));
    const sent = [pages[2], pages[0], damaged, pages[2], pages[1].subarray(0, 99), "{}", pages[1]];
    expect(await restore(service, sent)).toEqual([409, 200, 400, 409, 400, 400, 200]);
    await service.pass(700);
    expect(await counts(service)).toEqual(before);
    expect(service.object("s").store.keys("~", "\uffff", 10)).toEqual([]);
  });

  test("events in flight never reach the restored state, open windows are not learned as zeros, and revoked keys stay so", async () => {
    const service = await serviceWith();
    const revoked = await service.admin("POST", `${S}/keys`);
    await traffic(service, 20);
    await service.pass(20);
    const open = await service.choose("s");
    await service.pass(4);
    const [before, pages] = [await counts(service), await backUp(service)];
    await service.admin("DELETE", `${S}/keys/${revoked.id}`);
    await traffic(service, 5);
    await service.reward({ token: open.token });

    await restore(service, pages);
    await service.pass(60);
    expect(await counts(service)).toEqual(before);
    expect((await service.stats("s")).pipeline.skipped).toBe(1);
    expect(await logOf(service)).toHaveLength(20);
    expect((await service.send("POST", `${S}/decide`, {}, { key: revoked.key })).status).toBe(401);
    await traffic(service, 5);
    await service.pass(20);
    expect((await service.stats("s")).learned).toBe(25);
  });
});
