import { formatNumber, plural } from "../core/format.ts";
import { InputError, quote } from "../core/input.ts";
import { policySettings } from "../offline/policy-name.ts";
import { scenarioPath } from "../remote/service.ts";
import { scenarioExists } from "../remote/tasks.ts";
import { streamsOf, tabulate } from "../simulate/compare.ts";
import { type Drive, defaultRate, drive } from "../simulate/drive.ts";
import type { WorldMaker } from "../simulate/world.ts";
import { Connection } from "./connection.ts";
import { Failure } from "./exit.ts";
import { Progress } from "./progress.ts";
import type { Outcome, SimulateFlags } from "./simulate-flags.ts";
import { Quarters } from "./simulate-quarters.ts";

function describeCounts({ stats: { decisions, rewards }, sent }: Drive): string {
  return (
    `The service counted ${plural(decisions, "decision")}, and joined ${formatNumber(rewards.joined)} of ` +
    `${plural(sent, "reward")} (${rewards.late} late, ${rewards.orphaned} orphaned).`
  );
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

  const quarters = new Quarters(world);
  const progress = new Progress(`Deciding in ${scenario}`, world.rounds);
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort(new Failure("interrupted", 130)));
  const result = await drive(service, world, streams.luck, {
    scenario,
    policy: policy === undefined ? undefined : policySettings(policy),
    rate: flags.rate ?? defaultRate(world.rounds),
    onChoice: quarters.add,
    onBatch(done) {
      stop.signal.throwIfAborted();
      const [{ reward, uniform }] = quarters.periods().slice(-1);
      progress.update(done, `(reward ${formatNumber(reward)}, uniform ${formatNumber(uniform)})`);
    },
  }).finally(async () => {
    progress.finish();
    // If the run failed, its error is the one to report.
    if (flags.scenario === undefined) await service.json("DELETE", path).catch(() => {});
  });

  const { seconds, sent, stats, regret } = result;
  const fate =
    flags.scenario === undefined ? "Pass --scenario NAME to keep the scenario." : `The scenario ${scenario} is kept.`;
  const text = [
    `${plural(world.rounds, "decision")} in ${seconds.toFixed(0)} s at ${service.origin}, with a regret of ${formatNumber(regret)}.`,
    ...quarters.tables(),
    `${describeCounts(result)} ${fate}`,
  ].join("\n\n");
  const { reward, uniform, best } = quarters.whole();
  const figures = { rounds: world.rounds, seconds, reward, uniform, best, regret };
  return {
    comparison: tabulate([policy ?? "default"], [[result]], world),
    text,
    json: { scenario, ...figures, periods: quarters.periods(), arms: quarters.arms(), sent, stats },
  };
}
