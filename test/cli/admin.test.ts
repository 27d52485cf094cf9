import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { visitorOf } from "../../src/core/sampler.ts";
import { jsonLines, traffic } from "../log/rig.ts";
import { edgebandit } from "../support/command.ts";
import { scratchFiles } from "../support/files.ts";
import { startWorkerd } from "../support/workerd.ts";

const file = scratchFiles();
let service: Awaited<ReturnType<typeof startWorkerd>>;

beforeAll(async () => {
  service = await startWorkerd({ worker: { r2Buckets: ["ARCHIVE"] } });
});

afterAll(() => service.stop());

const run = (...words: string[]) => edgebandit(words, { ADMIN_KEY: service.adminKey, EDGEBANDIT_URL: service.origin });

async function json(...words: string[]) {
  const { code, out, error } = await run(...words, "--json");
  if (code !== 0) throw new Error(error);
  return JSON.parse(out);
}

const scenario = { arms: [{ id: "a" }, { id: "b" }], policy: { name: "uniform" }, reward: { windowSeconds: 1 } };

test("makes, changes, lists and deletes a scenario, with its arms and keys", async () => {
  await json("put", "shop", file(`\uFEFF${JSON.stringify(scenario)}`, "shop.json"));
  await json("set", "shop", "policy=linucb:alpha=0.5", "log.days=7", 'log.omit=["email"]');
  const arms = file("Covers\r\n\r\nID;Price;src\r\nb;9,5;/b.jpg\r\nc;12;/c.jpg\r\n");
  expect((await run("arms", "load", "shop", arms, "--replace")).error).toMatch(/removes 1 arm.*--yes/);
  await json("arms", "load", "shop", arms, "--replace", "--yes");
  await json("arms", "pause", "shop", "c");
  expect(await json("get", "shop")).toMatchObject({
    policy: { name: "linucb", alpha: 0.5 },
    log: { days: 7, omit: ["email"] },
    arms: [
      { id: "b", features: { Price: 9.5 }, payload: { src: "/b.jpg" } },
      { id: "c", paused: true },
    ],
  });
  const key = (await run("keys", "create", "shop")).out.trim();
  expect((await service.choose("shop", {}, key)).arm).toBe("b");
  await json("keys", "revoke", "shop", (await json("keys", "list", "shop")).keys[0].id);
  expect((await run("scenarios")).out).toMatch(/shop +linucb/);
  await json("delete", "shop", "--yes");
  expect((await run("get", "shop")).code).toBe(4);
});

test("reads times and priors in a table of arms as spreadsheets write them", async () => {
  const table = file("id,Starts At,prior.rate,prior.weight\na,2027-03-01 09:00:00+0100,4%,200\nb,,,\n");
  expect((await json("arms", "load", "any", table, "--dry-run")).arms).toEqual([
    { id: "a", startsAt: "2027-03-01T09:00:00+01:00", prior: { rate: 0.04, weight: 200 } },
    { id: "b" },
  ]);
});

test("erases a visitor from every file of a real bucket", async () => {
  await service.put("old", scenario);
  const bucket = await service.miniflare.getR2Bucket("ARCHIVE");
  const [ann, bob] = ["ann", "bob"].map(
    (userId) => `${JSON.stringify({ arm: "a", visitor: visitorOf(userId, "salt") })}\n`,
  );
  for (let n = 0; n < 22; n++) await bucket.put(`old/${n}.jsonl`, ann + bob, { customMetadata: { salt: "salt" } });
  expect(await json("erase", "old", "ann")).toEqual({ erased: 22 });
  expect(await (await bucket.get("old/9.jsonl")).text()).toBe(bob);
});

test("exit codes tell bad input, a wrong key and a missing thing apart", async () => {
  await service.put("codes", scenario);
  for (const [code, ...words] of [
    [2, "set", "codes", "holdout=5"],
    [2, "reset", "codes"],
    [2, "restore", "codes", file("arm,reward\n"), "--yes"],
    [3, "stats", "codes", "--admin-key", "wrong"],
    [4, "arms", "pause", "codes", "typo"],
    [4, "lookup", "codes", "nothing"],
    [1, "retrain", "codes"],
  ] as const) {
    const result = await run(...words);
    expect([words, result.code]).toEqual([words, code]);
    expect(result.error).not.toMatch(/\n +at /);
  }
});

test("imports a file once, however it is saved or extended, and none of a bad one", async () => {
  await service.put("warm", scenario);
  const log = "arm,reward,probability,device\na,1,0.5,phone\nb,0,0.5,desk\n";
  expect((await run("import", "warm", file(`${log}a,7,0.5,desk\n`))).error).toMatch(/choice 3: reward must be/);
  expect((await run("import", "warm", file(`${log}z,1,0.5,desk\n`))).error).toMatch(/no arm "z".*--skip-unknown/);
  expect(await json("import", "warm", file(log))).toMatchObject({ imported: 2 });
  expect(await json("import", "warm", file(log.replaceAll(",", ";").replaceAll("0.5", "0,5")))).toMatchObject({
    imported: 0,
  });
  expect(await json("import", "warm", file(`${log}a,0,0.5,desk\n`))).toMatchObject({ imported: 1, repeated: 2 });
  const totals = file('Arm,Impressions,Clicks\na,"1,000",50\nb,500,10\nb,500,20\n');
  expect(await json("import", "warm", totals)).toMatchObject({ kind: "totals", imported: 2 });
  expect((await service.stats("warm")).policy.observations).toBe(2003);
});

test("exports, evaluates, backs up, erases, retrains and restores a live scenario", async () => {
  await service.put("s", scenario);
  const [{ choices }] = await traffic(service, 30, (i) => ({ userId: `user${i % 15}` }));
  await vi.waitFor(async () => expect((await service.stats("s")).learned).toBe(30), { timeout: 90_000, interval: 300 });
  expect((await run("stats", "s")).out).toMatch(/^30 decisions/);
  expect((await run("lookup", "s", choices[0].token)).out).toMatch(/Of 2 eligible arms/);
  const [csv, backup] = [file("", "log.csv"), file("", "s.backup")];
  await json("log", "s", "--out", csv);
  expect(readFileSync(csv, "utf8").split("\n")).toHaveLength(32);
  expect(jsonLines(await service.admin("GET", "/v1/scenarios/s/log"))).toHaveLength(30);
  expect(await json("evaluate", "--scenario", "s", "--policy", "logged")).toMatchObject({ events: 30 });

  await json("backup", "s", backup);
  expect(await json("erase", "s", "user3")).toEqual({ erased: 2 });
  expect(await json("retrain", "s", "--policy", "ucb1")).toMatchObject({ state: "done", choices: 28 });
  const cut = file(readFileSync(backup).subarray(0, -10), "cut.backup");
  expect((await run("restore", "s", cut, "--yes")).code).toBe(2);
  await json("restore", "copy", backup);
  expect(jsonLines((await run("log", "copy")).out)).toHaveLength(30);
  expect((await service.stats("copy")).arms).toEqual((await service.stats("s")).arms);
  expect((await run("backup", "missing", `${backup}.2`)).code).toBe(4);
  expect(existsSync(`${backup}.2`)).toBe(false);
});

test("covers templates, alerts, webhooks, dead letters and the console's views", async () => {
  await service.put("views", scenario);
  await json("templates", "put", "mine", file(JSON.stringify(scenario), "mine.json"));
  expect(await json("templates", "get", "mine")).toEqual(scenario);
  await json("templates", "delete", "mine");
  const { id } = await json("webhooks", "add", `${service.origin}/no-such-hook`, "--scenarios", "views");
  expect((await run("webhooks", "list")).out).toContain(id);
  await json("webhooks", "remove", id);
  expect(await json("alerts")).toEqual({ alerts: [] });
  expect(await json("dead-letters", "replay")).toEqual({ removed: 0, remaining: 0 });
  expect(await json("inspect", "overview", "views")).toMatchObject({ armCount: 2 });
  expect((await run("policies")).out).toMatch(/linucb .*alpha/);
});

test("the key of a local service comes from .dev.vars, even as Notepad saves it", async () => {
  const folder = dirname(file(`\uFEFFADMIN_KEY=${service.adminKey}\r\n`, ".dev.vars"));
  expect(await edgebandit(["scenarios", "--url", service.origin], {}, folder)).toMatchObject({ code: 0 });
});
