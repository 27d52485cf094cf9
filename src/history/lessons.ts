import * as v from "valibot";
import { idSchema } from "../core/arm.ts";
import type { Catalogue, Entry } from "../core/catalogue.ts";
import { between, fields, InputError, parse, quote, wholeBetween } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Observation } from "../core/observation.ts";
import { adopting } from "../core/revision.ts";
import { checkInRange, type RewardRange } from "../core/reward.ts";
import { eventSchema, type LoggedEvent, positionOf } from "../wire/event.ts";

/** How often an arm was shown, and the sum of what it earned. */
export interface ArmTotal {
  readonly arm: string;
  readonly decisions: number;
  readonly reward: number;
}

export interface History {
  /** Logged choices, oldest first. */
  readonly events?: readonly LoggedEvent[];
  readonly totals?: readonly ArmTotal[];
  /** Passes over arms that the scenario lacks, which are otherwise refused. */
  readonly skipUnknown?: boolean;
}

const totalSchema = fields({ arm: idSchema, decisions: wholeBetween(0, 1e15), reward: between(-1e24, 1e24) });

export const historyFields = {
  events: v.optional(v.array(eventSchema)),
  totals: v.optional(v.array(totalSchema)),
  skipUnknown: v.optional(v.boolean()),
};

export function parseHistory(input: unknown): History {
  return parse(fields(historyFields), input);
}

/** A total counts for at most this many decisions, or top rewards. By then its rate is known to within about 7%. */
const MOST_DECISIONS = 100_000;
const MOST_TOP_REWARDS = 200;

/**
 * A total as observations of its mean rate that each hold at most one top reward. A total hides its spread, so each
 * has the widest: `taught` is set so that the learner's sum of squares comes out as it would for clicks.
 */
function partsOf(chosen: Entry, { decisions, reward }: ArmTotal, { min, max }: RewardRange): Observation[] {
  const mean = reward / decisions;
  const low = Math.min(min, mean);
  const span = Math.max(max, mean) - low;
  const rate = (mean - low) / span;
  const counted = Math.min(decisions, MOST_DECISIONS, MOST_TOP_REWARDS / rate);
  const parts = Math.max(1, Math.ceil(counted * rate - 1e-9));
  const weight = counted / parts;
  const sum = weight * mean;
  const squares = weight * (rate * span * span + 2 * low * mean - low * low);
  const taught = sum === 0 ? 0 : (squares / sum - sum) / 2;
  const part = { context: undefined, chosen, eligible: () => [chosen], slot: 0, probability: 1 };
  return Array(parts).fill({ ...part, weight, reward: sum, taught });
}

/** Spreads each list evenly over the whole, since one arm after another would look like drift. */
function interleaved(lists: readonly Observation[][]): Observation[] {
  return lists
    .flatMap((list) => list.map((observation, i) => ({ observation, at: (i + 0.5) / list.length })))
    .sort((a, b) => a.at - b.at)
    .map(({ observation }) => observation);
}

/** The arm with the features that it had then, if the log gives them. */
function asLogged(entry: Entry, { eligible }: LoggedEvent): Entry {
  const features = eligible?.find(({ id }) => id === entry.arm.id)?.features;
  return features ? { ...entry, arm: { ...entry.arm, features } } : entry;
}

function observationOf(catalogue: Catalogue, entry: Entry, event: LoggedEvent): Observation {
  const { context, probability, reward } = event;
  const chosen = asLogged(entry, event);
  const eligible = (): readonly Entry[] => {
    const named = event.eligible?.flatMap(({ id }) => catalogue.get(id) ?? []);
    const arms = named ?? catalogue.items.get(entry.arm.item ?? "") ?? catalogue.entries;
    return chosen === entry ? arms : arms.map((arm) => (arm === entry ? chosen : arm));
  };
  return { context, chosen, eligible, slot: positionOf(event), probability, weight: 1, reward, taught: 0 };
}

/** A scenario that lists no arms gets them with each request, so it takes them from its history's requests too. */
export function adoptingHistory(catalogue: Catalogue, { events = [] }: History): Catalogue {
  if (catalogue.listedCount > 0) return catalogue;
  return adopting(
    catalogue,
    events.flatMap(({ arm, eligible }) => eligible?.find(({ id }) => id === arm) ?? []),
  );
}

/** Refuses a row that does not suit the scenario. `at` names it in the error. */
export function checkRow(row: LoggedEvent | ArmTotal, range: RewardRange, at: string): void {
  const allowed = range.open ? { min: -LIMITS.rewardMagnitude, max: LIMITS.rewardMagnitude } : range;
  if (!("decisions" in row)) checkInRange(row.reward, allowed, `${at}reward`);
  else if (row.decisions > 0) checkInRange(row.reward / row.decisions, allowed, `${at}reward per decision`);
  else if (row.reward !== 0) throw new InputError(`${at}reward must be 0, since the arm has no decisions`);
}

/** What a history teaches a scenario, and how many of its rows name arms that the scenario lacks. */
export function lessonsOf(
  { events, totals, skipUnknown }: History,
  catalogue: Catalogue,
  range: RewardRange,
): { observations: Observation[]; skipped: number } {
  if (!events === !totals) throw new InputError("give either events or totals");
  let skipped = 0;
  const entryOf = (row: LoggedEvent | ArmTotal, i: number): Entry | undefined => {
    const at = `${events ? "events" : "totals"}[${i}].`;
    const entry = catalogue.get(row.arm);
    if (entry) checkRow(row, range, at);
    else if (skipUnknown) skipped++;
    else throw new InputError(`${at}arm ${quote(row.arm)} is not one of the scenario's; add it, or set skipUnknown`);
    return entry;
  };
  const logged = events?.flatMap((event, i) => {
    const entry = entryOf(event, i);
    return entry ? observationOf(catalogue, entry, event) : [];
  });
  const summed = (totals ?? []).map((total, i) => {
    const entry = entryOf(total, i);
    return entry && total.decisions > 0 ? partsOf(entry, total, range) : [];
  });
  return { observations: logged ?? interleaved(summed), skipped };
}
