import { MINUTE_MS } from "../ledger/time.ts";

/** Every monitor, with the heading of its alerts. */
export const MONITOR_TITLES = {
  "queue-lag": "Events are delayed",
  "traffic-stopped": "Traffic has stopped",
  "rewards-stopped": "Rewards have stopped",
  "reward-rate-fell": "The reward rate has fallen",
  "worse-than-holdout": "Worse than the holdout",
  "late-rewards": "Many rewards are late",
  "orphaned-rewards": "Many rewards have no decision",
  "dead-letters": "Events could not be delivered",
  "learning-failed": "The policy is failing",
  "runaway-field": "A context field has runaway values",
  "storage-full": "Storage is nearly full",
} as const;

export type MonitorName = keyof typeof MONITOR_TITLES;

export interface Alert {
  readonly id: string;
  readonly scenario: string;
  readonly monitor: MonitorName;
  /** The event or field, for a monitor that watches several. */
  readonly subject?: string;
  /** What was seen when it started, and what to do. */
  readonly message: string;
  readonly started: string;
  readonly ended?: string;
}

/** What a monitor finds. Of a subject that it says nothing about, the alert stays as it is. */
export interface Diagnosis {
  readonly subject?: string;
  /** `null` if all is well. */
  readonly problem: string | null;
}

export const WELL: readonly Diagnosis[] = [{ problem: null }];
export const UNSURE: readonly Diagnosis[] = [];

export function duration(milliseconds: number): string {
  const minutes = Math.round(milliseconds / MINUTE_MS);
  return minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`;
}
