/**
 * The memory that the largest scenarios keep alive in workerd, where the routes and the object share one isolate, as
 * they may on Cloudflare. Usage: npx tsx bench/memory.ts
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../src/core/limits.ts";
import { Random } from "../src/core/random.ts";
import { inspect } from "./support/inspector.ts";
import { runService } from "./support/running.ts";
import { covers, visitor } from "./support/shop.ts";
import { printTable } from "./support/table.ts";

const PATH = "/v1/scenarios/s";

/** One dash outside Latin-1 doubles the size of a text in memory. */
const described = (arm, i: number) => ({
  ...arm,
  features: { tone: `tone${i % 7}`, faces: i % 4, tags: [`tag${i % 50}`, `tag${i % 31}`] },
  payload: { ...arm.payload, alt: `Film ${i} – a cover` },
});

const plain = covers(LIMITS.arms / 5);
const CATALOGUES = {
  "Plain covers": plain,
  "Long addresses": plain.map((arm) => ({
    ...arm,
    payload: { src: `https://images.example/${"x".repeat(25)}–${arm.id}` },
  })),
  "With features": plain.map(described),
};

/** As many of the arms as a scenario may hold. */
function mostOf(arms) {
  let bytes = 1_000;
  return arms.filter((arm) => {
    bytes += Buffer.byteLength(JSON.stringify(arm)) + 9;
    return bytes < LIMITS.catalogueBytes;
  });
}

async function measure(arms) {
  const folder = mkdtempSync(join(tmpdir(), "edgebandit-bench-"));
  const service = await runService(folder, "bench/support/probed-worker.ts");
  // A pause outlasts the server's patience with an idle connection.
  service.fetch = (path, init) =>
    fetch(service.origin + path, { ...init, headers: { ...init.headers, connection: "close" } });
  const inspector = await inspect(service.miniflare);
  const random = new Random(1);
  const put = () => service.put("s", { arms, reward: { windowSeconds: 5 } });
  const visit = async () => {
    const items = Array.from({ length: 30 }, () => arms[random.below(arms.length)].item);
    const { choices } = await service.decide("s", { context: visitor(random, 5), items });
    await service.reward(choices.filter(() => random.uniform() < 0.05).map(({ token }) => ({ token })));
  };
  const learned = async () => (await service.admin("GET", "/v1/scenarios")).scenarios[0].learned;
  const train = async (pages: number) => {
    const goal = (await learned()) + 30 * pages;
    for (let page = 0; page < pages; page++) await visit();
    while (!((await learned()) >= goal)) await sleep(500);
  };
  const steps = {
    "Learning and publishing": () => train(1),
    "Changing one arm": () => service.admin("PATCH", `${PATH}/arms`, { upsert: [{ id: arms[0].id, paused: true }] }),
    "Sending every arm again": put,
    "Importing history": () =>
      service.admin("POST", `${PATH}/import`, { totals: [{ arm: arms[0].id, decisions: 100, reward: 5 }] }),
  };
  const peaks = {};
  try {
    await put();
    await train(700);
    for (const [name, step] of Object.entries(steps)) {
      // The isolate holds a snapshot, and the object what the console has asked of it.
      await service.decide("s", { items: [arms[0].item], defer: true });
      await service.admin("GET", `${PATH}/overview`);
      peaks[name] = await inspector.peakDuring(async () => {
        await step();
        await service.decide("s", { items: [arms[0].item], defer: true });
      });
    }
  } finally {
    inspector.close();
    await service.stop();
    rmSync(folder, { recursive: true });
  }
  return peaks;
}

const [headings, columns] = [[], []];
for (const [name, all] of Object.entries(CATALOGUES)) {
  const arms = mostOf(all);
  headings.push(`${name}, ${arms.length.toLocaleString("en")}`);
  columns.push(await measure(arms));
}
printTable(
  ["MB alive at the peak of", ...headings],
  Object.keys(columns[0]).map((step) => [step, ...columns.map((column) => column[step].toFixed(0))]),
);
