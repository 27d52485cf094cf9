import type { Entry } from "../../core/catalogue.ts";
import { survivor } from "../../core/observe.ts";
import { hashText, scramble } from "../../core/random.ts";
import { HOLDOUT, PASSED_ARMS } from "../../wire/pack.ts";
import type { Place } from "../book.ts";
import type { Ledger } from "../ledger.ts";
import { addToColumn } from "./columns.ts";
import { countForLift } from "./lift.ts";
import { countForTimeline } from "./timeline.ts";

/** How one choice's part in the counts has changed. */
export interface Difference {
  /** 1 when it starts to count, else 0. */
  readonly decisions: number;
  readonly reward: number;
  /** The change in the square of its reward. */
  readonly squares: number;
  /** Named events that it now has and had not before. */
  readonly events: readonly string[];
}

export interface Change extends Difference {
  /** Of the decision. */
  readonly time: number;
  /** `undefined` if the arm has been removed. */
  readonly entry: Entry | undefined;
  readonly holdout: boolean;
  /** The holdout's share at the time. */
  readonly share: number;
  /** A hash of the visitor, or of the decision if it has none. */
  readonly unit: number;
}

export function entryAt({ catalogue }: Ledger, { pack, line, index }: Omit<Place, "book" | "page">): Entry | undefined {
  const id = line.arms[index - line.first];
  return id === null ? undefined : survivor(catalogue, id, pack.version, (line.flags & PASSED_ARMS) !== 0);
}

/** The one way into every live count. */
export function count(ledger: Ledger, place: Place, { decisions, reward, squares, events }: Difference): void {
  const { line, pack } = place;
  const entry = entryAt(ledger, place);
  ledger.head.decisions += decisions;
  ledger.head.reward += reward;
  if (entry) {
    if (decisions !== 0) addToColumn(ledger, "tally", "decisions", entry.row, decisions);
    if (reward !== 0) addToColumn(ledger, "tally", "reward", entry.row, reward);
    for (const event of events) addToColumn(ledger, "tally", `event:${event}`, entry.row, 1);
  }
  // The holdout is drawn from the unseeded hash of a visitor, so the unit must come from another.
  const unit = line.visitor ? hashText(line.visitor, -1) : scramble(pack.id + line.position);
  const holdout = (line.flags & HOLDOUT) !== 0;
  const change: Change = {
    decisions,
    reward,
    squares,
    events,
    time: line.time,
    entry,
    holdout,
    share: pack.holdout,
    unit,
  };
  countForLift(ledger, change);
  countForTimeline(ledger, change);
}
