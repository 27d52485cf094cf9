import { formatPercent } from "../core/format.ts";
import type { Features } from "../core/json.ts";
import {
  type Book,
  bookKey,
  deadlineOf,
  isExposed,
  LEARNED,
  outcomeOf,
  type Place,
  placeOf,
  VOID,
} from "../ledger/book.ts";
import { type ClaimRecord, eventKey } from "../ledger/claims.ts";
import { aggregateAt, patienceMs } from "../ledger/join.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isClosed } from "../ledger/maturity.ts";
import { type Address, parseAddress, type Ticket } from "../wire/address.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { HOLDOUT } from "../wire/pack.ts";
import { idOf, isFinal, RowReader } from "./rows.ts";

/** A decision takes the first of these that any of its choices has. */
const EXPLANATIONS = {
  joined: "A reward came in time, and counts.",
  late: "A reward came after the window had closed, and does not count.",
  pending: "The window is open, and no reward has joined yet.",
  unrewarded: "The window closed with no reward, so the default reward counts.",
  unseen: "It was deferred and never reported as seen, so neither it nor its rewards count.",
} as const;

export type Status = keyof typeof EXPLANATIONS | "unknown";

export interface ChoiceFinding extends Pick<LoggedEvent, "item" | "arm" | "probability" | "path" | "reward"> {
  readonly slot: number;
  readonly why: string;
  /** How many arms it was drawn from. */
  readonly eligible: number;
  readonly status: Status;
  /** Whether `reward` can no longer change. */
  readonly final: boolean;
  readonly learned: boolean;
  readonly rewards: { time: string; value: number; event?: string; id?: string; late: boolean }[];
}

export interface Finding {
  readonly status: Status;
  readonly explanation: string;
  readonly id?: string;
  readonly time?: string;
  readonly windowCloses?: string;
  readonly holdout?: boolean;
  readonly context?: Features;
  readonly choices?: ChoiceFinding[];
}

const REASONS: Record<string, string> = {
  holdout: "The request fell in the holdout, which gets the control or an even draw.",
  control: "The scenario was set to serve its control.",
  pinned: "The arm was pinned.",
};

function unknown(explanation: string): Finding {
  return { status: "unknown", explanation };
}

function statusOf(place: Place): Status {
  const { joined, late } = aggregateAt(place);
  if (joined > 0) return "joined";
  if (late > 0) return "late";
  if (!isClosed(place.page)) return "pending";
  return isExposed(place) ? "unrewarded" : "unseen";
}

function choiceFinding(
  place: Place,
  { item, arm, probability, path = "", reward, eligible = [] }: LoggedEvent,
): ChoiceFinding {
  const odds = `Of ${eligible.length} eligible arms, this one had a chance of ${formatPercent(probability)}.`;
  const reason = Object.hasOwn(REASONS, path) ? REASONS[path] : `The policy drew it, by the path ${path}.`;
  const facts = (outcomeOf(place)?.facts ?? []).toSorted((a, b) => a.time - b.time);
  return {
    slot: place.index - place.line.first,
    item,
    arm,
    probability,
    path,
    why: eligible.length === 1 ? "It was the only eligible arm." : `${reason} ${odds}`,
    eligible: eligible.length,
    status: statusOf(place),
    reward,
    final: isFinal(place),
    learned: (place.page.marks[place.index] & LEARNED) !== 0,
    rewards: facts.flatMap(({ time, reward: sent }) => {
      if (!sent) return [];
      const { value, event, id } = sent;
      return { time: new Date(time).toISOString(), value, event, id, late: time > deadlineOf(place) };
    }),
  };
}

/** A token names one choice; an id names all of a decision's. */
function found(ledger: Ledger, named: Place, alone: boolean): Finding {
  const { line, page } = named;
  const reader = new RowReader(ledger);
  if (!reader.detail(named)) return unknown("Its visitor has been erased.");
  let context: Features | undefined;
  const choices = (alone ? [named.index] : line.arms.map((_, slot) => line.first + slot)).flatMap((index) => {
    const event = page.marks[index] & VOID ? undefined : reader.event({ ...named, index });
    context ??= event?.context;
    return event ? choiceFinding({ ...named, index }, event) : [];
  });
  const statuses = Object.keys(EXPLANATIONS) as (keyof typeof EXPLANATIONS)[];
  const status = statuses.find((each) => choices.some((choice) => choice.status === each));
  if (!status) return unknown("It counts for nothing: it chose no arm, or an earlier decision has its event id.");
  return {
    status,
    explanation: EXPLANATIONS[status],
    id: idOf(named),
    time: new Date(line.time).toISOString(),
    windowCloses: new Date(deadlineOf(named)).toISOString(),
    holdout: (line.flags & HOLDOUT) !== 0,
    context,
    choices,
  };
}

function missing(waiting: { readonly overdue?: number } | undefined): Finding {
  if (!waiting) return unknown("No such decision is stored. A new one takes a few seconds to arrive.");
  return waiting.overdue === undefined
    ? unknown("A reward came, but its decision has not, so the reward is an orphan and does not count.")
    : { status: "pending", explanation: "A reward has come, and waits for its decision to arrive." };
}

function atAddress(ledger: Ledger, address: Address, alone: boolean, now: number): Finding {
  const place = placeOf(ledger, address);
  if (place) return found(ledger, place, alone);
  if (alone && address.second < ledger.head.floor) return unknown("It has passed the log's limit of age or size.");
  const stray = ledger.records.read<Book>(bookKey(address.second))?.strays.find(({ pack }) => pack === address.pack);
  if (!stray && Math.abs(now - 1000 * address.second) < patienceMs(ledger))
    return { status: "pending", explanation: "The decision is still on its way to the log." };
  return missing(stray);
}

/** What became of a decision, named by its id, by the caller's event id, or by a token that has been verified. */
export function lookUp(ledger: Ledger, name: string | Ticket, now: number): Finding {
  if (typeof name === "string") {
    const claim = ledger.records.read<ClaimRecord>(eventKey(name));
    const address = claim ? claim.address : parseAddress(name);
    return address ? atAddress(ledger, address, false, now) : missing(claim);
  }
  if (name.scenario !== ledger.head.name) return unknown("The token is another scenario's.");
  if (name.epoch !== ledger.head.epoch) return unknown("The token is from before the scenario was reset or restored.");
  return name.address ? atAddress(ledger, name.address, true, now) : unknown("A preview is never stored.");
}
