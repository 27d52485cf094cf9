/** A million decisions and their rewards through real workerd: `npx tsx bench/soak.ts [DECISIONS]`. It takes minutes. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "../src/core/random.ts";
import { inspect } from "./support/inspector.ts";
import { runService } from "./support/running.ts";
import { clicks, offers, visitor } from "./support/shop.ts";

const DECISIONS = Number(process.argv[2] ?? 1_000_000);
const STAGES = 10;
const folder = mkdtempSync(join(tmpdir(), "edgebandit-bench-"));
const service = await runService(folder);
const inspector = await inspect(service.miniflare);
const random = new Random(1);
const arms = new Map(offers(10).map(({ id }) => [id, { id, decisions: 0, reward: 0 }]));
let [made, rewarded] = [0, 0];

async function visit(until: number) {
  const rewards = [];
  let sendBy = 0;
  while (made < until) {
    made++;
    const context = visitor(random, 5);
    const [{ arm, token }] = (await service.post("/v1/scenarios/s/decide", { context })).choices;
    arms.get(arm).decisions++;
    if (clicks(random, context, arm)) {
      arms.get(arm).reward++;
      rewarded++;
      if (rewards.push({ token }) === 1) sendBy = Date.now() + 1000;
    }
    if (rewards.length > 0 && Date.now() > sendBy) await service.post("/v1/rewards", rewards.splice(0));
  }
  await service.post("/v1/rewards", rewards);
}

try {
  await service.put("s", { arms: offers(10), reward: { windowSeconds: 30 } });
  console.log("| Decisions | Isolate, MB | Whole process, MB | Stored, MB |\n|---|---|---|---|");
  for (let stage = 1; stage <= STAGES; stage++) {
    await Promise.all(Array.from({ length: 16 }, () => visit((stage * DECISIONS) / STAGES)));
    const stored = (await service.stats("s")).pipeline.storageBytes / 2 ** 20;
    const sizes = [await inspector.megabytes(), service.process().megabytes, stored];
    console.log(`| ${made.toLocaleString("en")} | ${sizes.map((size) => size.toFixed(0)).join(" | ")} |`);
  }
  const stats = await service.settled("s", ({ learned, pipeline }) => learned + pipeline.skipped >= made);
  assert.deepEqual([stats.decisions, stats.learned + stats.pipeline.skipped], [made, made]);
  assert.deepEqual(
    Object.entries(stats.rewards).filter(([, count]) => count !== 0),
    [["joined", rewarded]],
  );
  assert.deepEqual(stats.arms, [...arms.values()]);
  console.log(
    `\nAll ${made} decisions and ${rewarded} rewards were counted, arm by arm; ${stats.learned} were learned.`,
  );
} finally {
  inspector.close();
  await service.stop();
  rmSync(folder, { recursive: true });
}
