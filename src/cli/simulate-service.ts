import { formatNumber, formatPercent } from "../core/format.ts";
import { InputError, quote } from "../core/input.ts";
import { policySettings } from "../offline/policy-name.ts";
import { scenarioPath } from "../remote/service.ts";
import { scenarioExists } from "../remote/tasks.ts";
import { streamsOf, tabulate } from "../simulate/compare.ts";
import { defaultRate, drive } from "../simulate/drive.ts";
import type { Watchers } from "../simulate/play.ts";
import { formatLift } from "../simulate/report.ts";
import { average, highest } from "../simulate/statistics.ts";
import { times, type World, type WorldMaker } from "../simulate/world.ts";
import { Connection } from "./connection.ts";
import { Failure } from "./exit.ts";
import { formatTable } from "./print.ts";
import { Progress } from "./progress.ts";
import type { Outcome, SimulateFlags } from "./simulate-flags.ts";

const STRETCHES = 4;
const MOST_ARMS_SHOWN = 12;

/** Totals over a stretch of the run, by arm where it matters. */
class Stretch {
  decisions = 0;
  reward = 0;
  uniform = 0;
  best = 0;
  readonly shown = new Map<string, number>();

  share(arm: string): number {
    return (this.shown.get(arm) ?? 0) / this.decisions;
  }
}

function watch({
  rounds,
  arms,
}: World): { stretches: Stretch[]; worth: number[] } & Required<Pick<Watchers, "onChoice">> {
  const stretches = times(Math.min(STRETCHES, rounds), () => new Stretch());
  const worth = arms.map(() => 0);
  return {
    stretches,
    worth,
    onChoice(round, arm, mean, { means }) {
      const stretch = stretches[Math.floor((round * stretches.length) / rounds)];
      stretch.decisions++;
      stretch.reward += mean;
      stretch.uniform += average(means);
      stretch.best += highest(means);
      stretch.shown.set(arm, (stretch.shown.get(arm) ?? 0) + 1);
      for (let i = 0; i < worth.length; i++) worth[i] += means[i] / rounds;
    },
  };
}

/** Plays a world against a running service, in a scenario of its own. */
export async function simulateOnService(makeWorld: WorldMaker, flags: SimulateFlags): Promise<Outcome> {
  const { policy: [policy, another] = [] } = flags;
  if (another) throw new InputError("--url runs one policy at a time; give --policy once, or leave out --url");
  const streams = streamsOf(flags.seed, 0);
  const world = makeWorld(streams.world);
  if (world.renew) throw new InputError("--url needs a world whose arms stay the same; pick another");
  const service = new Connection({ url: flags.url === true ? undefined : flags.url, adminKey: flags.adminKey });
  const scenario = flags.scenario ?? `simulate-${Date.now().toString(36)}`;
  const path = scenarioPath(scenario);
  if (await scenarioExists(service, scenario))
    throw new InputError(
      `the scenario ${quote(scenario)} exists, and simulated visitors would spoil it; pick a new name`,
    );

  const { stretches, worth, onChoice } = watch(world);
  const progress = new Progress(`Deciding in ${scenario}`, world.rounds);
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort(new Failure("interrupted", 130)));
  const result = await drive(service, world, streams.luck, {
    scenario,
    policy: policy === undefined ? undefined : policySettings(policy),
    rate: flags.rate ?? defaultRate(world.rounds),
    onChoice,
    onBatch(done) {
      stop.signal.throwIfAborted();
      const now = stretches.findLast(({ decisions }) => decisions > 0) ?? stretches[0];
      const [reward, uniform] = [now.reward, now.uniform].map((total) => formatNumber(total / now.decisions));
      progress.update(done, `(reward ${reward}, uniform ${uniform})`);
    },
  }).finally(async () => {
    progress.finish();
    // If the run failed, its error is the one to report.
    if (flags.scenario === undefined) await service.json("DELETE", path).catch(() => {});
  });

  let end = 0;
  const periods = stretches.map(({ decisions, reward, uniform, best }) => {
    end += decisions;
    return {
      from: end - decisions + 1,
      to: end,
      reward: reward / decisions,
      uniform: uniform / decisions,
      best: best / decisions,
    };
  });
  const arms = world.arms
    .map(({ id }, i) => ({ id, mean: worth[i], shares: stretches.map((stretch) => stretch.share(id)) }))
    .sort((a, b) => b.mean - a.mean);
  const comparison = tabulate([policy ?? "default"], [[result]], world);
  const whole = {
    from: 1,
    to: end,
    reward: comparison.results[0].reward,
    uniform: comparison.uniform,
    best: comparison.best,
  };
  const { seconds, sent, stats, regret } = result;
  const text = [
    `${formatNumber(end)} decisions in ${seconds.toFixed(0)} s at ${service.origin}, with a regret of ${formatNumber(regret)}.`,
    formatTable(
      ["decisions", "reward", "uniform", "best arm", "over uniform"],
      [...periods, whole].map((period) => [
        period === whole ? "all" : `${formatNumber(period.from)} to ${formatNumber(period.to)}`,
        period.reward,
        period.uniform,
        period.best,
        formatLift(period.reward, period.uniform, comparison.least),
      ]),
    ),
    formatTable(
      ["arm", "true mean", ...stretches.map((_, i) => `share in quarter ${i + 1}`)],
      arms
        .slice(0, MOST_ARMS_SHOWN)
        .map(({ id, mean, shares }) => [id, mean, ...shares.map((share) => formatPercent(share))]),
    ),
    `The service counted ${formatNumber(stats.decisions)} decisions, and joined ${formatNumber(stats.rewards.joined)} of ` +
      `${formatNumber(sent)} rewards (${stats.rewards.late} late, ${stats.rewards.orphaned} orphaned). ` +
      (flags.scenario === undefined
        ? "Pass --scenario NAME to keep the scenario."
        : `The scenario ${scenario} is kept.`),
  ].join("\n\n");
  const { reward, uniform, best } = whole;
  return {
    comparison,
    text,
    json: { scenario, rounds: end, seconds, reward, uniform, best, regret, periods, arms, sent, stats },
  };
}
