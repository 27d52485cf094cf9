import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_KEY } from "../support/caller.ts";
import { edgebandit } from "../support/command.ts";
import { scratchFiles } from "../support/files.ts";
import { startWorkerd } from "../support/workerd.ts";

const covers = scratchFiles()("arm,impressions,clicks\ndull,1000,100\nbright,1000,600\n");
let service: Awaited<ReturnType<typeof startWorkerd>>;
beforeAll(async () => {
  service = await startWorkerd();
});
afterAll(() => service.stop());

const run = (key: string, ...words: string[]) => edgebandit([...words, "--url", service.origin], { ADMIN_KEY: key });
const simulate = (key: string, ...words: string[]) => run(key, "simulate", ...words);

async function scenarios() {
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  return (await fetch(`${service.origin}/v1/scenarios`, { headers })).text();
}

test("a running service shifts traffic to the better cover, and the temporary scenario goes", async () => {
  const { out } = await simulate(ADMIN_KEY, covers, "--rounds", "800", "--rate", "40", "--json");
  const { arms, stats, sent } = JSON.parse(out);
  expect(arms[0].id).toBe("bright");
  expect(arms[0].shares.at(-1)).toBeGreaterThan(0.8);
  expect(stats.decisions).toBe(800);
  expect(stats.rewards.joined + stats.rewards.late).toBe(sent);
  expect(await scenarios()).not.toContain("simulate-");
});

test("a named scenario is kept and can be evaluated, and one that exists is never touched", async () => {
  const words = ["autoregressive", "--rounds", "20", "--rate", "100", "--scenario", "kept"];
  expect((await simulate(ADMIN_KEY, ...words)).out).toContain("The service counted 20 decisions");
  expect(await simulate(ADMIN_KEY, ...words)).toMatchObject({
    code: 2,
    error: expect.stringContaining("exists"),
  });
  const evaluated = async () =>
    JSON.parse((await run(ADMIN_KEY, "evaluate", "--scenario", "kept", "--json")).out || "{}").events;
  // The log holds a decision once its window has closed.
  await expect.poll(evaluated, { timeout: 60_000, interval: 2_000 }).toBe(20);
});

test("a wrong key exits 3", async () => {
  expect(await simulate("wrong", covers)).toMatchObject({ code: 3 });
});
