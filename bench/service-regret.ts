// Regret through the service in real workerd, beside the library's at the delay that the service showed.
// Usage: tsx bench/service-regret.ts [--repeat COUNT] [--rate PER_SECOND] [--policy NAME]
import { parseArgs } from "node:util";
import { Connection } from "../src/cli/connection.ts";
import type { Stats } from "../src/ledger/stats.ts";
import { policySettings } from "../src/offline/policy-name.ts";
import { banditPlayer, streamsOf } from "../src/simulate/compare.ts";
import { drive } from "../src/simulate/drive.ts";
import { manyArms, offers, type Player, play, summarise, type WorldMaker, wandering } from "../src/simulate/index.ts";
import { average } from "../src/simulate/statistics.ts";
import { ADMIN_KEY } from "../test/support/caller.ts";
import { startWorkerd } from "../test/support/workerd.ts";

const ROUNDS = 10_000;
/** Clicks are common in these worlds, so that a few runs in real time say something. */
const WORLDS: Record<string, WorldMaker> = {
  "100 arms": manyArms({ arms: 100, top: 1, rounds: ROUNDS }),
  offers: offers({ arms: 8, rate: 0.25, matters: ["device", "country"], effect: 0.7, rounds: ROUNDS }),
  wandering: wandering({ arms: 8, rate: 0.3, spread: 0.8, memory: 5_000, rounds: ROUNDS }),
};
const SEEDS_AT_ONCE = 2;
const LIBRARY_RUNS = 3;
/** How often an isolate refreshes its snapshot. */
const REFRESH_SECONDS = 5;

const { values } = parseArgs({
  options: {
    repeat: { type: "string", default: "1" },
    rate: { type: "string", default: "120" },
    policy: { type: "string" },
  },
});
const policy = values.policy === undefined ? undefined : policySettings(values.policy);

interface Served {
  readonly name: string;
  readonly seed: number;
  readonly regret: number;
  readonly rate: number;
  /** Decisions made and not yet learned, on average. */
  readonly lag: number;
}

async function serve(service: Connection, name: string, seed: number): Promise<Served> {
  const { world, luck } = streamsOf(seed, 0);
  const scenario = `${name.replace(" ", "-")}-${seed}`;
  const lags: number[] = [];
  let due = Date.now() + 1000 * REFRESH_SECONDS;
  const { regret, seconds } = await drive(service, WORLDS[name](world), luck, {
    scenario,
    policy,
    rate: Number(values.rate),
    async onBatch(done) {
      if (Date.now() < due) return;
      // Out of step with the service's own timers.
      due = Date.now() + 1_370;
      lags.push(done - (await service.json<Stats>("GET", `/v1/scenarios/${scenario}/stats`)).learned);
    },
  });
  return { name, seed, regret, rate: ROUNDS / seconds, lag: average(lags) };
}

/** Takes in what has been learned only once in `every` decisions, as an isolate does. */
function refreshing(player: Player, every: number): Player {
  const lessons: (() => unknown)[] = [];
  let sinceRefresh = 0;
  return {
    setArms: player.setArms,
    async decide(contexts) {
      if (sinceRefresh >= every) {
        sinceRefresh -= every;
        for (const lesson of lessons.splice(0)) lesson();
      }
      sinceRefresh += contexts.length;
      const { arms, learn } = await player.decide(contexts);
      return { arms, learn: (rewards) => lessons.push(() => learn(rewards)) };
    },
  };
}

async function libraryRegret({ name, seed, rate, lag }: Served): Promise<number> {
  const regrets: number[] = [];
  for (let run = 1; run <= LIBRARY_RUNS; run++) {
    const world = WORLDS[name](streamsOf(seed, 0).world);
    const { luck, player } = streamsOf(seed, run);
    const library = refreshing(banditPlayer(world, policy, player), rate * REFRESH_SECONDS);
    // A delay counts from the end of a batch, and is rounded up to whole ones.
    regrets.push((await play(world, library, luck, { batch: 50, delay: lag - 25 })).regret);
  }
  return average(regrets);
}

const served: Served[] = [];
const workerd = await startWorkerd();
try {
  const service = new Connection({ url: workerd.origin, adminKey: ADMIN_KEY });
  for (let repeat = 0; repeat < Number(values.repeat); repeat++) {
    const seeds = Array.from({ length: SEEDS_AT_ONCE }, (_, i) => 1 + SEEDS_AT_ONCE * repeat + i);
    served.push(
      ...(await Promise.all(Object.keys(WORLDS).flatMap((name) => seeds.map((seed) => serve(service, name, seed))))),
    );
  }
} finally {
  await workerd.stop();
}

const pairs = [];
for (const run of served) pairs.push({ ...run, library: await libraryRegret(run) });
console.log(
  "| World | Runs | Decisions/s | Seconds to learn | Service | Library | Ratio |\n|---|--:|--:|--:|--:|--:|--:|",
);
for (const name of Object.keys(WORLDS)) {
  const runs = pairs.filter((pair) => pair.name === name);
  const [rate, lag, regret, library] = (["rate", "lag", "regret", "library"] as const).map((key) =>
    average(runs.map((run) => run[key])),
  );
  const cells = [
    rate.toFixed(0),
    (lag / rate).toFixed(1),
    regret.toFixed(0),
    library.toFixed(0),
    (regret / library).toFixed(2),
  ];
  console.log(`| ${name} | ${runs.length} | ${cells.join(" | ")} |`);
}
const { mean, interval } = summarise(pairs.map(({ regret, library }) => regret / library));
console.log(`\nMean ratio ${mean.toFixed(2)} (95% interval ${interval?.map((end) => end.toFixed(2)).join(" to ")}).`);
