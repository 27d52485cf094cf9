import type { LearnerReport } from "../core/auto/report.ts";
import type { Entry } from "../core/catalogue.ts";
import { readColumn } from "./counts/columns.ts";
import { liftOf, type ScenarioLift } from "./counts/lift.ts";
import type { PipelineCounts, RewardCounts } from "./head.ts";
import type { Ledger } from "./ledger.ts";

export interface ArmStats {
  readonly id: string;
  readonly item?: string;
  readonly decisions: number;
  /** The sum of its rewards. */
  readonly reward: number;
  /** For each named event, how many of its choices had it, and their share. */
  readonly events?: Record<string, { readonly count: number; readonly rate: number | null }>;
}

/** What the totals say, without reading the arms or the model. */
export interface Summary {
  /** Choices that count: one for each slot or item, and a deferred one only once it has been seen. */
  readonly decisions: number;
  readonly requests: number;
  readonly learned: number;
  readonly reward: number;
  readonly rewards: RewardCounts;
  readonly lift: ScenarioLift;
  readonly pipeline: PipelineCounts & { readonly lagSeconds: number; readonly storageBytes: number };
  readonly lastDecision: string | null;
  readonly lastReward: string | null;
}

export interface Stats extends Summary {
  readonly arms: ArmStats[];
  readonly policy: LearnerReport;
}

export function summaryOf(ledger: Ledger): Summary {
  const { decisions, requests, learned, reward, rewards, pipeline, watermark, lastDecision, lastReward } = ledger.head;
  const instant = (time: number | undefined): string | null =>
    time === undefined ? null : new Date(time).toISOString();
  return {
    decisions,
    requests,
    learned,
    reward,
    rewards: { ...rewards },
    lift: liftOf(ledger),
    pipeline: { ...pipeline, lagSeconds: watermark.lag / 1000, storageBytes: ledger.store.bytes() },
    lastDecision: instant(lastDecision),
    lastReward: instant(lastReward),
  };
}

export function armStats(ledger: Ledger, entries: readonly Entry[]): ArmStats[] {
  const [counts, rewards] = ["decisions", "reward"].map((name) => readColumn(ledger, "tally", name));
  const events = Object.keys(ledger.settings.reward.events ?? {}).map((name) => ({
    name,
    had: readColumn(ledger, "tally", `event:${name}`),
  }));
  return entries.map(({ arm: { id, item }, row }) => {
    const decisions = counts[row] ?? 0;
    const rates = events.map(({ name, had }) => [
      name,
      { count: had[row] ?? 0, rate: decisions > 0 ? (had[row] ?? 0) / decisions : null },
    ]);
    return {
      id,
      item,
      decisions,
      reward: rewards[row] ?? 0,
      events: rates.length > 0 ? Object.fromEntries(rates) : undefined,
    };
  });
}

/** With `item`, only that item's arms are listed. */
export function statsOf(ledger: Ledger, item?: string): Stats {
  const { catalogue, learner } = ledger;
  const entries = item === undefined ? catalogue.entries : (catalogue.items.get(item) ?? []);
  return { ...summaryOf(ledger), arms: armStats(ledger, entries), policy: learner.report() };
}
