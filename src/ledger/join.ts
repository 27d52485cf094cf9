import type { Address } from "../wire/address.ts";
import type { Fact } from "../wire/report.ts";
import { type Aggregate, aggregate } from "./aggregate.ts";
import { admit, surplus } from "./allowance.ts";
import {
  type Book,
  deadlineOf,
  EXPOSED,
  editBook,
  isExposed,
  outcomeOf,
  type Place,
  placeOf,
  VOID,
  visitBy,
} from "./book.ts";
import { count } from "./counts/tally.ts";
import type { RewardCounts } from "./head.ts";
import type { Ledger } from "./ledger.ts";
import { nextLesson } from "./maturity.ts";
import { writeOff } from "./write-offs.ts";

const NO_EVENTS: readonly string[] = [];

/** How long a reward counts as pending before it is called an orphan. Its decision can still claim it afterwards. */
export function patienceMs({ settings }: Ledger): number {
  return 1000 * Math.min(settings.reward.windowSeconds + 3, 60);
}

export function aggregateAt(place: Place): Aggregate {
  return aggregate(outcomeOf(place)?.facts ?? [], deadlineOf(place), isExposed(place));
}

/** Makes a choice count. It stands at the default reward until another joins. */
export function expose(ledger: Ledger, place: Place): void {
  const reward = place.pack.defaultReward;
  place.page.marks[place.index] |= EXPOSED;
  count(ledger, place, { decisions: 1, reward, squares: reward ** 2, events: NO_EVENTS });
}

/** Applies a fact to a stored choice, and moves every count by the difference that it makes. */
export function joinAt(ledger: Ledger, place: Place, fact: Fact): void {
  const { page, index, pack } = place;
  const { rewards, pipeline } = ledger.head;
  const before = aggregateAt(place);
  const mark = page.marks[index];
  if (mark & VOID) {
    writeOff(ledger, fact, "orphaned");
    return;
  }
  if (fact.reward) {
    const outcome = outcomeOf(place) ?? { index, facts: [], taught: 0 };
    if (!admit(ledger, outcome.facts, fact)) return;
    if (outcome.facts.push(fact) === 1) page.outcomes.push(outcome);
    const dropped = surplus(ledger, outcome.facts, fact, deadlineOf(place));
    if (dropped) outcome.facts.splice(outcome.facts.indexOf(dropped), 1);
  }
  if (fact.exposes && fact.time <= deadlineOf(place) && !(mark & EXPOSED)) {
    pipeline.unseen--;
    expose(ledger, place);
  }

  const after = aggregateAt(place);
  for (const reason of ["joined", "duplicate", "late", "unexposed"] as const)
    rewards[reason] += after[reason] - before[reason];
  const [was, is] = [before.value ?? pack.defaultReward, after.value ?? pack.defaultReward];
  const events = after.events.filter((event) => !before.events.includes(event));
  if (is !== was || events.length > 0)
    count(ledger, place, { decisions: 0, reward: is - was, squares: is ** 2 - was ** 2, events });
  if (is !== was || page.marks[index] !== mark) {
    page.revised = true;
    visitBy(ledger, place.book, nextLesson(page));
  }
}

/** Joins a fact to the choice at an address, or keeps it until that choice comes. */
export function join(ledger: Ledger, address: Address, fact: Fact): void {
  const { head, settings } = ledger;
  if (address.second < head.floor) {
    const late = fact.time > (address.second + 1 + settings.reward.windowSeconds) * 1000;
    writeOff(ledger, fact, late ? "late" : "expired");
    return;
  }
  const book = editBook(ledger, address.second);
  const place = placeOf(ledger, address, book);
  if (place) joinAt(ledger, place, fact);
  else keepStray(ledger, book, address, fact);
}

function keepStray(ledger: Ledger, book: Book, { pack, index }: Address, fact: Fact): void {
  let stray = book.strays.find((known) => known.pack === pack);
  if (!stray) {
    const overdue = fact.time + patienceMs(ledger);
    stray = { pack, facts: [], overdue };
    book.strays.push(stray);
    visitBy(ledger, book, overdue);
  }
  keepWaiting(ledger, stray, { ...fact, index }, (other) => other.index === index);
}

/** Keeps a fact until its decision comes. `isSibling` picks out the others that are for the same choice. */
export function keepWaiting<Held extends Fact>(
  ledger: Ledger,
  waiting: { readonly overdue?: number; readonly facts: Held[] },
  fact: Held,
  isSibling: (other: Held) => boolean,
): void {
  const siblings = waiting.facts.filter(isSibling);
  if (!admit(ledger, siblings, fact)) return;
  waiting.facts.push(fact);
  const dropped = surplus(ledger, [...siblings, fact], fact);
  if (dropped) waiting.facts.splice(waiting.facts.indexOf(dropped), 1);
  else if (fact.reward) ledger.head.rewards[waitingAs(waiting)]++;
}

/** How rewards without a decision are counted for now. */
export function waitingAs({ overdue }: { readonly overdue?: number }): keyof RewardCounts {
  return overdue === undefined ? "orphaned" : "pending";
}

/** Calls waiting rewards orphans once the queue has had time to bring their decision. */
export function giveUp({ head }: Ledger, waiting: { overdue?: number; readonly facts: readonly Fact[] }): void {
  const rewards = waiting.facts.filter(({ reward }) => reward).length;
  head.rewards[waitingAs(waiting)] -= rewards;
  head.rewards.orphaned += rewards;
  waiting.overdue = undefined;
}
