/** The client, the edge helpers and Personalizer's routes. Each figure is the median round trip of one caller. */
import { Agent, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { createClient } from "../../src/client/index.ts";
import { Random } from "../../src/core/random.ts";
import { startWorkerd } from "../../test/support/workerd.ts";
import { covers, offers, visitor } from "../support/shop.ts";
import { printTable } from "../support/table.ts";
import { beside, figure, race } from "./timing.ts";

const context = visitor(new Random(1), 8);
const agent = new Agent({ keepAlive: true });

/** Lighter than fetch, whose own work would hide a difference in the Worker's. */
async function send(url: string, body?: string, headers = {}): Promise<Buffer> {
  const response = await new Promise((resolve, reject) =>
    request(url, { agent, headers, method: body ? "POST" : "GET" }, resolve)
      .on("error", reject)
      .end(body),
  );
  const answer = await buffer(response);
  if (response.statusCode >= 300) throw new Error(`${url}: ${answer}`);
  return answer;
}

async function timeClient(url: string): Promise<void> {
  const client = createClient({ url, onError: (error) => console.error(error) });
  const post = async (path: string, body: unknown) =>
    (await fetch(`${url}/v1/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
  const items = Array.from({ length: 200 }, (_, i) => `film${i}`);
  const [choice] = (await client.decide("offers")).choices;
  const pairs = {
    "`decide`, deferred": [
      () => client.decide("offers", { context, defer: true }),
      () => post("scenarios/offers/decide", { context, defer: true }),
    ],
    "`decide` and `flush`, counted": [
      () => client.decide("offers", { context }).then(client.flush),
      () => post("scenarios/offers/decide", { context }),
    ],
    "`decideForPage`, 200 items": [
      () => client.decideForPage("covers", { context, items }),
      () => post("scenarios/covers/decide", { context, items, defer: true }),
    ],
    "`reward`": [() => client.reward(choice), () => post("rewards", { token: choice.token })],
  };
  const rows = [];
  for (const [name, jobs] of Object.entries(pairs)) rows.push([name, ...beside(...(await race(jobs, 300, 100)))]);
  printTable(["Client", "ms", "Bare fetch", "Ratio"], rows);
}

async function timeEdge(url: string): Promise<void> {
  const rows = [];
  for (const count of [1, 30, 200]) {
    const pages = ["untouched", "rewriter", "process", "binding"].map(
      (way) => () => send(`${url}/site/${way}/${count}`),
    );
    const [untouched, rewriter, ...ours] = await race(pages, 200, 100);
    if (!(await pages[2]()).includes("data-bandit-arm")) throw new Error("The page was not filled in.");
    for (const [i, way] of ["`inProcess`", "A service binding"].entries())
      rows.push([way, figure(count), ...beside(ours[i], rewriter), figure(untouched)]);
  }
  printTable(["`rewrite`", "Covers", "ms", "Bare HTMLRewriter", "Ratio", "Untouched page"], rows);
}

async function timePersonalizer(url: string, key: string): Promise<void> {
  const native = (path: string, body: unknown) =>
    send(`${url}/v1/${path}`, JSON.stringify(body), { authorization: `Bearer ${key}` });
  const azure = (path: string, body: unknown) =>
    send(`${url}/personalizer/v1.0/${path}`, JSON.stringify(body), { "ocp-apim-subscription-key": key });
  const rows = [];
  for (const count of [5, 50, 500]) {
    const arms = offers(count).map(({ id }, i) => ({ id, features: { tone: `tone${i % 7}`, price: i, size: i % 3 } }));
    const ranked = {
      contextFeatures: [context],
      actions: arms.map(({ id, features }) => ({ id, features: [features] })),
    };
    const slots = arms.slice(0, 3).map(({ id }, i) => ({ id: `slot${i}`, baselineAction: id }));
    const [rank, decide, rankSlots, slate] = await race(
      [
        () => azure("rank", ranked),
        () => native("scenarios/menu/decide", { context, arms }),
        () => azure("multislot/rank", { ...ranked, slots }),
        () => native("scenarios/menu/decide", { context, arms, count: 3 }),
      ],
      200,
      100,
    );
    rows.push(
      [`Rank, ${count} actions`, ...beside(rank, decide)],
      [`Three slots, ${count} actions`, ...beside(rankSlots, slate)],
    );
  }
  const rewards = [() => azure("events/e/reward", { value: 1 }), () => native("rewards", { eventId: "e" })];
  rows.push(["Reward", ...beside(...(await race(rewards, 200, 100)))]);
  printTable(["Personalizer", "ms", "Native route", "Ratio"], rows);
}

export async function measure(folder: string): Promise<void> {
  const service = await startWorkerd({
    entry: "bench/interfaces/site-worker.ts",
    worker: {
      unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
      assets: undefined,
      serviceBindings: { BANDIT: "edgebandit" },
    },
    durableObjectsPersist: folder,
  });
  try {
    const { origin } = await service.miniflare.unsafeGetDirectURL("edgebandit");
    await service.put("offers", { arms: offers(10) });
    await service.put("covers", { arms: covers(200) });
    await service.put("menu", { arms: [] });
    await timeClient(origin);
    await timeEdge(origin);
    await timePersonalizer(origin, await service.newKey("menu"));
  } finally {
    agent.destroy();
    await service.stop();
  }
}
