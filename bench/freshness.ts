/**
 * From a choice's window closing until an isolate decides on what it taught, in real workerd under wrangler.toml's queue
 * settings, and then over many more phases on a virtual clock. It takes about two minutes.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../src/core/random.ts";
import { Service } from "../test/support/service.ts";
import { startWorkerd } from "../test/support/workerd.ts";
import { median } from "./support/load.ts";
import { printTable } from "./support/table.ts";

/** Long enough for isolates to hold decisions as long as they ever do. */
const WINDOW_SECONDS = 8;
/** The mean time between one isolate's visits. */
const GAPS_MS = { "10 visits a second": 100, "A visit every 10 s": 10_000, "A visit every 40 s": 40_000 };

/**
 * Each trial has an item of its own, whose two arms are even under `thompson` until its one reward has been learned.
 * Returns, for each trial, the seconds from its window's close to the last decision without it and to the first with it.
 */
async function trials(service, clock, name: string, gapMs: number, seconds: number) {
  const random = new Random(gapMs);
  const items = Array.from({ length: 4 * seconds }, (_, i) => `item${i}`);
  await service.put(name, {
    arms: items.flatMap((item) => ["a", "b"].map((arm) => ({ id: item + arm, item }))),
    policy: { name: "thompson" },
    reward: { windowSeconds: WINDOW_SECONDS },
    holdout: 0,
  });
  const open = new Map<string, { closes: number; without: number }>();
  const done = [];
  for (
    const end = clock.now() + 1000 * seconds;
    clock.now() < end;
    await clock.sleep(gapMs * (0.5 + random.uniform()))
  ) {
    const fresh = random.uniform() < gapMs / 300 ? items.splice(-1) : [];
    const asked = [...open.keys(), ...fresh];
    if (asked.length === 0) continue;
    const time = clock.now();
    // Deferred, so that looking teaches nothing.
    const { choices } = await service.decide(name, { items: asked, defer: true });
    for (const [slot, item] of asked.entries()) {
      const trial = open.get(item);
      const after = trial && (clock.now() - trial.closes) / 1000;
      if (!trial) {
        open.set(item, { closes: time + 1000 * WINDOW_SECONDS, without: 0 });
        await service.reward({ token: choices[slot].token, value: items.length % 2 });
      } else if (Math.abs(choices[slot].probability - 0.5) < 1e-6) trial.without = Math.max(0, after);
      else {
        done.push({ without: trial.without, with: after });
        open.delete(item);
      }
    }
  }
  return done;
}

function row(where: string, traffic: string, done) {
  const cells = ["with", "without"].flatMap((kind) => {
    const seconds = done.map((trial) => trial[kind]);
    return [median(seconds), Math.max(...seconds)].map((value) => `${value.toFixed(1)} s`);
  });
  return [where, traffic, String(done.length), ...cells];
}

const rows = [];
const workerd = await startWorkerd({ worker: { assets: undefined } });
try {
  const runs = Object.entries(GAPS_MS).map(async ([traffic, gapMs]) => {
    // Thin traffic makes few trials, so several scenarios run side by side.
    const copies = Array.from({ length: gapMs < 1000 ? 1 : 8 }, (_, copy) =>
      trials(workerd, { now: Date.now, sleep }, `s${gapMs}-${copy}`, gapMs + copy, 90),
    );
    return row("workerd", traffic, (await Promise.all(copies)).flat());
  });
  rows.push(...(await Promise.all(runs)));
} finally {
  await workerd.stop();
}
for (const [traffic, gapMs] of Object.entries(GAPS_MS)) {
  const service = new Service();
  const clock = { now: service.clock.now, sleep: (milliseconds) => service.clock.advance(Math.round(milliseconds)) };
  rows.push(row("Virtual clock", traffic, await trials(service, clock, "s", gapMs, gapMs < 1000 ? 900 : 6000)));
}
printTable(
  ["Where", "Traffic", "Trials", "First decision on it, median", "Worst", "Last decision without it, median", "Worst"],
  rows,
);
