import type { Command } from "commander";
import { formatNumber, formatPercent, plural } from "../core/format.ts";
import type { Lift } from "../core/lift.ts";
import type { Stats } from "../ledger/stats.ts";
import { query, scenarioPath } from "../remote/service.ts";
import { formatTable, printable } from "./print.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

const ARMS_SHOWN = 50;

function formatLift({ verdict, estimate, interval }: Lift): string {
  if (estimate === null) return verdict.replaceAll("-", " ");
  const [low, high] = interval.map((end) => (end === null ? "no bound" : formatPercent(end)));
  return `${verdict}; ${formatPercent(estimate)} (${low} to ${high})`;
}

function formatStats({ decisions, learned, reward, rewards, lift, policy, arms }: Stats): string {
  const fates = Object.entries(rewards).filter(([fate, count]) => count > 0 || fate === "joined");
  const rows = arms
    .toSorted((a, b) => b.decisions - a.decisions)
    .slice(0, ARMS_SHOWN)
    .map((arm) => [arm.id, arm.decisions, arm.reward, arm.decisions > 0 ? arm.reward / arm.decisions : ""]);
  return [
    `${plural(decisions, "decision")} earned ${formatNumber(reward)}; the models have learned from ${formatNumber(learned)}.`,
    `Rewards: ${fates.map(([fate, count]) => `${formatNumber(count)} ${fate}`).join(", ")}.`,
    `Against the holdout: ${formatLift(lift)}.`,
    printable(`Policy: ${policy.policy}${policy.leader === policy.policy ? "" : `, led by ${policy.leader}`}.`),
    "",
    formatTable(["arm", "decisions", "reward", "mean"], rows),
    ...(arms.length > ARMS_SHOWN ? [`… and ${plural(arms.length - ARMS_SHOWN, "more arm")}; --json has all.`] : []),
  ].join("\n");
}

export function register(program: Command): void {
  remoteCommand(program, "stats <scenario>", "show a scenario's counts, lift and arms")
    .option("--item <id>", "only this item's arms")
    .action(async (name: string, flags: RemoteFlags & { item?: string }) => {
      const stats = await ask<Stats>(flags, "GET", scenarioPath(name, `/stats${query({ item: flags.item })}`));
      show(flags, stats, formatStats(stats));
    });
}
