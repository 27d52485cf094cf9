import { Random } from "../../src/core/random.ts";
import { Bandit } from "../../src/library/bandit.ts";
import { Replay } from "../../src/offline/replay.ts";
import { average } from "../../src/simulate/statistics.ts";
import { times } from "../../src/simulate/world.ts";
import type { LoggedEvent } from "../../src/wire/event.ts";

/** A simulated log, a policy to evaluate on it, and what that policy really earns. */
export interface Trial {
  readonly log: LoggedEvent[];
  readonly policy: string;
  readonly truth: number;
}

const ARMS = ["a", "b", "c", "d"];
const eligible = ARMS.map((id) => ({ id }));
/** Each arm's reward, as a multiple of a base rate. Half of the visitors are on each device. */
const APPEAL = { phone: [1, 1.5, 0.5, 1], desk: [3, 1, 2, 1.5] };
const meanAppeal = (arm: number): number => (APPEAL.phone[arm] + APPEAL.desk[arm]) / 2;

function pick(chances: readonly number[], random: Random): number {
  let left = random.uniform();
  for (const [index, chance] of chances.entries()) {
    left -= chance;
    if (left < 0) return index;
  }
  return chances.length - 1;
}

function visitor(random: Random): { device: "phone" | "desk"; noise: string; amount: number } {
  return { device: random.below(2) ? "phone" : "desk", noise: `n${random.below(6)}`, amount: random.normal() };
}

/** Shows each device its best arm, and explores a share `epsilon` of the time. `worth` turns a click into an amount. */
export function* greedyLog(
  seed: number,
  events: number,
  { epsilon = 1, rate = 0.05, worth = (_random: Random): number => 1 } = {},
): Generator<LoggedEvent> {
  const random = new Random(seed);
  for (let i = 0; i < events; i++) {
    const context = visitor(random);
    const appeal = APPEAL[context.device];
    const chances = appeal.map((each) => epsilon / 4 + (each === Math.max(...appeal) ? 1 - epsilon : 0));
    const arm = pick(chances, random);
    const reward = random.uniform() < rate * appeal[arm] ? worth(random) : 0;
    yield { context, eligible, arm: ARMS[arm], probability: chances[arm], reward };
  }
}

function adaptiveLog(seed: number, events: number): LoggedEvent[] {
  const random = new Random(seed);
  const bandit = new Bandit({ arms: eligible, policy: { name: "thompson" }, holdout: 0.2 }, { seed: -seed });
  return times(events / 100, () => {
    const batch = times(100, () => {
      const context = visitor(random);
      const decision = bandit.decide({ context });
      const [{ arm, probability }] = decision.choices;
      const reward = Number(random.uniform() < 0.05 * APPEAL[context.device][ARMS.indexOf(arm)]);
      return { decision, reward, event: { context, eligible, arm, probability, reward } };
    });
    bandit.learn(batch);
    return batch.map(({ event }) => event);
  }).flat();
}

/** Two slots, favouring arm a. A visitor is either keen or absent, so the rewards of one slate move together. */
function slateLog(seed: number, decisions: number): LoggedEvent[] {
  const random = new Random(seed);
  return times(decisions, (id) => {
    const keen = random.below(4) === 0;
    let left = [0, 1, 2, 3];
    return times(2, (slot) => {
      const weights = left.map((arm) => (arm === 0 ? 3 : 1));
      const chances = weights.map((weight) => weight / (average(weights) * weights.length));
      const index = pick(chances, random);
      const [arm, offered] = [left[index], left.map((each) => eligible[each])];
      left = left.toSpliced(index, 1);
      const reward = Number(keen && random.uniform() < 0.4 * meanAppeal(arm));
      return { id: `${id}`, slot, eligible: offered, arm: ARMS[arm], probability: chances[index], reward };
    });
  }).flat();
}

/** What a learning policy's own chances were worth, event by event. */
function replayedWorth(log: readonly LoggedEvent[], name: string): number {
  const replay = new Replay({ name }, {});
  const worths = log.map((event) => {
    const chances = replay.chances(event);
    const appeal = APPEAL[event.context?.device as "phone" | "desk"];
    const worth = appeal.reduce((sum, each, arm) => sum + 0.05 * each * chances[arm], 0);
    replay.learn([event]);
    return worth;
  });
  return average(worths);
}

const everyArm = average(times(4, meanAppeal));

export const TRIALS: Record<string, (seed: number) => Trial> = {
  "uniform log, one arm": (seed) => ({
    log: [...greedyLog(seed, 2_000)],
    policy: "always:c",
    truth: 0.05 * meanAppeal(2),
  }),
  "greedy log, uniform choice": (seed) => ({
    log: [...greedyLog(seed, 2_000, { epsilon: 0.2 })],
    policy: "uniform",
    truth: 0.05 * everyArm,
  }),
  "greedy log, an arm it favours for half": (seed) => ({
    log: [...greedyLog(seed, 2_000, { epsilon: 0.2 })],
    policy: "always:a",
    truth: 0.05 * meanAppeal(0),
  }),
  "greedy log, 1% clicks": (seed) => ({
    log: [...greedyLog(seed, 4_000, { epsilon: 0.2, rate: 0.007 })],
    policy: "uniform",
    truth: 0.007 * everyArm,
  }),
  "skewed amounts": (seed) => ({
    log: [...greedyLog(seed, 2_000, { worth: (random) => 30 * Math.exp(random.normal() - 0.5) })],
    policy: "always:a",
    truth: 30 * 0.05 * meanAppeal(0),
  }),
  "log of a learning policy": (seed) => ({
    log: adaptiveLog(seed, 2_000),
    policy: "always:d",
    truth: 0.05 * meanAppeal(3),
  }),
  "slates of two": (seed) => ({ log: slateLog(seed, 1_000), policy: "uniform", truth: 0.1 * everyArm }),
  "a policy that learns as it replays": (seed) => {
    const log = [...greedyLog(seed, 2_000, { epsilon: 0.6 })];
    return { log, policy: "thompson", truth: replayedWorth(log, "thompson") };
  },
};
