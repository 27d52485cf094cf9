import type { Arm } from "../core/arm.ts";
import type { LearnerReport, OptionReport } from "../core/auto/report.ts";
import type { Settings } from "../core/settings.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Summary, summaryOf } from "../ledger/stats.ts";
import type { Alert } from "../monitor/alert.ts";
import { watchOf } from "../monitor/watch.ts";
import { newLeader, standingsOf } from "./arms.ts";
import { type Series, seriesOf } from "./series.ts";
import type { Contest } from "./standings.ts";

/** A scenario's line in the list. Making it reads neither the arms nor the model. */
export interface Glance extends Summary {
  readonly name: string;
  readonly policy: string;
  readonly created: string;
  readonly settings: Settings;
  readonly day: Pick<Series, "decisions" | "reward">;
  /** Those that are firing. */
  readonly alerts: readonly Alert[];
}

export interface Overview extends Glance {
  readonly armCount: number;
  readonly itemCount: number;
  /** An arm to build an example on. */
  readonly sample: Arm | null;
  readonly pinned: number;
  readonly contest: Contest | null;
  readonly leader: Arm | null;
  /** An arm that has beaten the leader lately. */
  readonly newLeader: string | null;
  readonly learner: LearnerReport;
  readonly pastAlerts: readonly Alert[];
}

/** The part that each algorithm has in one scenario. */
export interface Algorithms {
  readonly observations: number;
  readonly lift: Summary["lift"];
  /** "fixed" if the owner chose it, and otherwise as the auto-pilot sees it. */
  readonly algorithms: {
    readonly name: string;
    readonly weight: number;
    readonly status: OptionReport["status"] | "fixed";
  }[];
}

export function glanceOf(ledger: Ledger, now: number): Glance {
  const { decisions, reward } = seriesOf(ledger, "day", now, 24);
  const { head, settings } = ledger;
  return {
    name: head.name,
    policy: settings.policy.name,
    created: new Date(head.created).toISOString(),
    settings,
    ...summaryOf(ledger),
    day: { decisions, reward },
    alerts: watchOf(ledger).firing,
  };
}

export function overviewOf(ledger: Ledger, now: number): Overview {
  const { catalogue, learner } = ledger;
  const contest = standingsOf(ledger).contest();
  return {
    ...glanceOf(ledger, now),
    armCount: catalogue.entries.length,
    itemCount: catalogue.items.size,
    sample: catalogue.entries[0]?.arm ?? null,
    pinned: catalogue.entries.filter(({ arm }) => arm.pinned).length,
    contest,
    leader: (contest && catalogue.get(contest.arm)?.arm) ?? null,
    newLeader: contest && newLeader(ledger, contest.arm),
    learner: learner.report(),
    pastAlerts: watchOf(ledger).past,
  };
}

export function algorithmsOf(ledger: Ledger): Algorithms {
  const { policy, observations, auto } = ledger.learner.report();
  const tried = auto?.tree.options.map(({ label, weight, status }) => ({ name: label, weight, status }));
  return {
    observations,
    lift: summaryOf(ledger).lift,
    algorithms: tried ?? [{ name: policy, weight: 1, status: "fixed" }],
  };
}
