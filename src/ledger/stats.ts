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

/** Some arms' counts, a column for each. As objects or as JSON, a large catalogue's would not fit in one call. */
export interface ArmCounts {
  readonly ids: string[];
  readonly items: (string | undefined)[];
  readonly decisions: Float64Array;
  readonly rewards: Float64Array;
  readonly events: { readonly name: string; readonly counts: Float64Array }[];
}

export function armCounts(ledger: Ledger, entries: readonly Entry[]): ArmCounts {
  const column = (name: string): Float64Array => {
    const byRow = readColumn(ledger, "tally", name);
    return new Float64Array(entries.length).map((_, i) => byRow[entries[i].row] ?? 0);
  };
  return {
    ids: entries.map(({ arm }) => arm.id),
    items: entries.map(({ arm }) => arm.item),
    decisions: column("decisions"),
    rewards: column("reward"),
    events: Object.keys(ledger.settings.reward.events ?? {}).map((name) => ({ name, counts: column(`event:${name}`) })),
  };
}

export function armStats(
  { ids, items, decisions, rewards, events }: ArmCounts,
  from = 0,
  until = ids.length,
): ArmStats[] {
  return ids.slice(from, until).map((id, offset) => {
    const i = from + offset;
    const rates = events.map(({ name, counts }) => [
      name,
      { count: counts[i], rate: decisions[i] > 0 ? counts[i] / decisions[i] : null },
    ]);
    return {
      id,
      item: items[i],
      decisions: decisions[i],
      reward: rewards[i],
      events: rates.length > 0 ? Object.fromEntries(rates) : undefined,
    };
  });
}

export interface CompactStats extends Omit<Stats, "arms"> {
  readonly arms: ArmCounts;
}

/** With `item`, only that item's arms are listed. */
export function compactStats(ledger: Ledger, item?: string): CompactStats {
  const { catalogue, learner } = ledger;
  const entries = item === undefined ? catalogue.entries : (catalogue.items.get(item) ?? []);
  return { ...summaryOf(ledger), policy: learner.report(), arms: armCounts(ledger, entries) };
}

export function statsOf(ledger: Ledger): Stats {
  const stats = compactStats(ledger);
  return { ...stats, arms: armStats(stats.arms) };
}
