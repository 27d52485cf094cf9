import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import { formatPercent, plural } from "../core/format.ts";
import type { Retraining } from "../log/retrain.ts";
import { policyLabel, policySettings } from "../offline/policy-name.ts";
import { scenarioPath } from "../remote/service.ts";
import { Failure } from "./exit.ts";
import { Progress } from "./progress.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

interface RetrainFlags extends RemoteFlags {
  readonly policy?: string;
  readonly wait: boolean;
  readonly status?: boolean;
  readonly cancel?: boolean;
}

const POLL_MS = 500;

function describe({ state, policy, choices = 0, progress = 0, reason }: Retraining): string {
  if (!policy) return "The scenario has not been retrained.";
  const label = policyLabel(policy);
  if (state === "done") return `${label} has learned from ${plural(choices, "choice")}, and now serves.`;
  if (state === "running")
    return `Retraining under ${label}: ${formatPercent(progress)}. The old model serves meanwhile.`;
  return `Retraining under ${label} ${state === "failed" ? "failed" : "was cancelled"}${reason ? `: ${reason}` : ""}.`;
}

async function run(name: string, flags: RetrainFlags): Promise<void> {
  const path = scenarioPath(name, "/retrain");
  if (flags.status || flags.cancel) {
    const job = await ask<Retraining>(flags, flags.cancel ? "DELETE" : "GET", path);
    return show(flags, job, describe(job));
  }
  let job = await ask<Retraining>(flags, "POST", path, { policy: flags.policy && policySettings(flags.policy) });
  const progress = new Progress("Retraining", 1);
  while (flags.wait && job.state === "running") {
    await sleep(POLL_MS);
    job = await ask<Retraining>(flags, "GET", path);
    progress.update(job.progress ?? 0);
  }
  progress.finish();
  if (job.state !== "done" && job.state !== "running") throw new Failure(describe(job));
  show(flags, job, describe(job));
}

export function register(program: Command): void {
  remoteCommand(program, "retrain <scenario>", "train a fresh model on the log, then switch to it")
    .option("--policy <name>", "such as linucb:alpha=0.5 (default: the scenario's own)")
    .option("--no-wait", "return at once; the service goes on by itself")
    .addOption(new Option("--status", "show how far it has come").conflicts(["policy", "cancel"]))
    .addOption(new Option("--cancel", "stop it, and keep the old model").conflicts("policy"))
    .action(run);
}
