import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { serviceWith } from "../support/service.ts";

const clientOf = (service, options = {}) =>
  createClient({ url: "http://service/", fetch: service.fetch, onError() {}, ...options });

test("the client is under 3 KB gzipped, and imports no package", async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/client/index.ts"],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(3000);
  expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith("src/client/"))).toEqual([]);
});

test("on a server each call is its own decision, and counts unless it is deferred", async () => {
  const service = await serviceWith();
  const client = clientOf(service);
  const choice = await client.choose("s", { fallback: "default" });
  await Promise.all([client.decide("s"), client.decideForPage("s"), client.decideForPage("s")]);
  expect(await client.reward(choice, { value: 0.5 })).toBe(true);
  await client.flush();
  await service.pass(5);
  expect(await service.stats("s")).toMatchObject({ requests: 4, decisions: 2, reward: 0.5 });
});

test("a refusal gives the fallback and its reason, and a fallback reports nothing", async () => {
  const service = await serviceWith();
  const errors = [];
  const client = clientOf(service, { onError: ({ message }) => errors.push(message) });
  const choice = await client.choose("typo", { fallback: "default" });
  expect([choice, await client.reward(choice)]).toEqual([{ payload: "default" }, false]);
  expect(errors).toEqual([expect.stringContaining('no scenario is named "typo"')]);
});

test("a refusal that is not the service's own is reported in its words", async () => {
  const errors = [];
  const fetch = async () => new Response('Worker "edgebandit" not found.', { status: 503 });
  await clientOf({ fetch }, { onError: ({ message }) => errors.push(message) }).decide("s");
  expect(errors).toEqual(['edgebandit: 503 Worker "edgebandit" not found.']);
});

test("a reward whose answer was lost is sent again, and adds to a sum once", async () => {
  const service = await serviceWith({ reward: { aggregate: "sum" } });
  let lose = 1;
  const fetch = async (url, init) => {
    const response = await service.fetch(url, init);
    if (url.endsWith("rewards") && lose-- > 0) throw new TypeError("connection reset");
    return response;
  };
  const client = clientOf(service, { fetch, key: await service.newKey("s") });
  expect(await client.reward((await client.decide("s")).choices[0])).toBe(true);
  await service.pass(5);
  expect(await service.stats("s")).toMatchObject({ reward: 1, rewards: { joined: 1, duplicate: 1 } });
});

test.each([
  ["Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", 0],
  ["facebookexternalhit/1.1", 0],
  [
    "Mozilla/5.0 (Linux; Android 10; CUBOT X30) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36",
    1,
  ],
  ["curl/8.5.0", 1],
  ["MyShop/1.0 (https://shop.example)", 1],
])("a decision for %s counts %i", async (agent, decisions) => {
  const service = await serviceWith();
  await service.ok("POST", "/v1/scenarios/s/decide", {}, { headers: { "user-agent": agent } });
  await service.pass(5);
  expect((await service.stats("s")).decisions).toBe(decisions);
});

test("a deployed service has no demo route", async () => {
  expect((await (await serviceWith()).send("POST", "/v1/demo")).status).toBe(404);
});
