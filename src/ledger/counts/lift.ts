import { addToSums, estimateLift, freshSums, type Lift, type LiftSums } from "../../core/lift.ts";
import type { Ledger } from "../ledger.ts";
import type { Change } from "./tally.ts";

interface LiftRecord {
  readonly total: LiftSums;
  /** An event's own count of choices starts when it is declared, since earlier ones could not have had it. */
  events: { readonly name: string; readonly sums: LiftSums }[];
}

const KEY = "lift";

function editLift({ records, settings }: Ledger): LiftRecord {
  return records.edit<LiftRecord>(KEY, () => ({
    total: freshSums(),
    events: Object.keys(settings.reward.events ?? {}).map((name) => ({ name, sums: freshSums() })),
  }));
}

export function countForLift(ledger: Ledger, change: Change): void {
  if (change.share === 0) return;
  const { total, events } = editLift(ledger);
  addToSums(total, change, change.decisions, change.reward);
  for (const { name, sums } of events) addToSums(sums, change, change.decisions, Number(change.events.includes(name)));
}

/** Follows a change in the scenario's named events. */
export function declareEvents(ledger: Ledger): void {
  const record = editLift(ledger);
  const names = Object.keys(ledger.settings.reward.events ?? {});
  record.events = names.map(
    (name) => record.events.find((event) => event.name === name) ?? { name, sums: freshSums() },
  );
}

export interface ScenarioLift extends Lift {
  readonly events: Record<string, Lift>;
}

export function liftOf({ records, settings }: Ledger): ScenarioLift {
  const record = records.read<LiftRecord>(KEY);
  const sumsOf = (event: string): LiftSums => record?.events.find(({ name }) => name === event)?.sums ?? freshSums();
  const events = Object.keys(settings.reward.events ?? {}).map((name) => [name, estimateLift(sumsOf(name))]);
  return { ...estimateLift(record?.total ?? freshSums()), events: Object.fromEntries(events) };
}
