import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "../core/maths.ts";
import type { PolicySettings } from "../core/policies/policy.ts";
import type { Random } from "../core/random.ts";
import type { Stats } from "../ledger/stats.ts";
import { type Service, scenarioPath } from "../remote/service.ts";
import type { ServedChoice } from "../wire/served.ts";
import { type Player, play, type Run, type Watchers } from "./play.ts";
import type { World } from "./world.ts";

export interface DriveOptions extends Watchers {
  readonly scenario: string;
  readonly policy?: PolicySettings;
  /** Decisions a second. */
  readonly rate: number;
}

export interface Drive extends Run {
  readonly seconds: number;
  /** How many rewards were sent. A zero is sent as silence, as a page would. */
  readonly sent: number;
  readonly stats: Pick<Stats, "decisions" | "learned" | "rewards">;
}

/** Simulated visitors answer at once; the slack is for a busy machine. */
const WINDOW_SECONDS = 2;
const MOST_IN_FLIGHT = 16;
const BATCHES_PER_SECOND = 20;
const SETTLE_MS = 15_000;
const RUN_SECONDS = 60;

/** The service learns some seconds after it decides, so a run has to last many times that to show it learning. */
export function defaultRate(rounds: number): number {
  return clamp(Math.round(rounds / RUN_SECONDS), 10, 500);
}

/** Creates a scenario, and plays a world's visitors against it in real time through the public routes. */
export async function drive(service: Service, world: World, luck: Random, options: DriveOptions): Promise<Drive> {
  const { scenario, policy, rate, onChoice, onBatch } = options;
  const path = scenarioPath(scenario);
  const reward = { min: 0, max: 1, ...world.reward, windowSeconds: WINDOW_SECONDS };
  let sent = 0;
  const player: Player = {
    // With no holdout, every decision is the policy's own.
    setArms: (arms) => service.json("PUT", path, { arms, policy, reward, holdout: 0 }),
    async decide(contexts) {
      const answers = await Promise.all(
        contexts.map((context) =>
          service.json<{ choices: ServedChoice[] }>("POST", `${path}/decide`, { context }, { asVisitor: true }),
        ),
      );
      const choices = answers.map((answer) => answer.choices[0]);
      return {
        arms: choices.map(({ arm }) => arm),
        async learn(values) {
          const rewards = choices
            .map(({ token }, i) => ({ token, value: values[i] }))
            .filter(({ value }) => value !== 0);
          if (rewards.length > 0) await service.json("POST", "/v1/rewards", rewards, { asVisitor: true });
          sent += rewards.length;
        },
      };
    },
  };

  await player.setArms(world.arms);
  const started = Date.now();
  const run = await play(world, player, luck, {
    batch: Math.min(MOST_IN_FLIGHT, Math.ceil(rate / BATCHES_PER_SECOND)),
    onChoice,
    async onBatch(done) {
      await onBatch?.(done);
      const early = started + (1000 * done) / rate - Date.now();
      if (early > 0) await sleep(early);
    },
  });
  const seconds = (Date.now() - started) / 1000;

  for (const deadline = Date.now() + SETTLE_MS; ; await sleep(500)) {
    const { decisions, learned, rewards } = await service.json<Stats>("GET", `${path}/stats`);
    const arrived = decisions >= world.rounds && rewards.joined + rewards.late + rewards.orphaned >= sent;
    if (arrived || Date.now() > deadline) return { ...run, seconds, sent, stats: { decisions, learned, rewards } };
  }
}
