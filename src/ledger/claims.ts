import type { Address } from "../wire/address.ts";
import type { Claim, Fact } from "../wire/report.ts";
import { schedule, wholeSecond } from "./agenda.ts";
import { addressOf, isExposed, outcomeOf, type Place, placeOf, VOID } from "./book.ts";
import { giveUp, join, keepWaiting, patienceMs, waitingAs } from "./join.ts";
import type { Ledger } from "./ledger.ts";
import { HOUR_MS, MINUTE_MS } from "./time.ts";
import { visitsOf } from "./visitors.ts";
import { writeOff } from "./write-offs.ts";

/** Facts that name their decision by the caller's event id or by its visitor, rather than by a token. */

type ClaimedFact = Fact & { readonly claim: Claim };

/** The one row that an event id costs. It is also where facts wait for their decision. */
export interface ClaimRecord {
  /** For an event id, the decision's first choice. For a visitor's reward, the choice that it was given to. */
  address?: Address;
  facts: ClaimedFact[];
  overdue?: number;
  /** Its appointment in the agenda. */
  due?: number;
}

export const CLAIMS = "claim/";

/** The longest that a decision or an exposure waits in a buffer, and some room for clocks that disagree. */
const IN_FLIGHT_MS = 3_000;
const CLOCK_SKEW_MS = 1_000;

export function eventKey(eventId: string): string {
  return `${CLAIMS}event/${JSON.stringify(eventId)}`;
}

/** A webhook that is sent again has the same id, and must reach the same choice even if the visitor has had newer ones. */
function keyOf({ claim, reward, nonce }: ClaimedFact): string {
  if ("eventId" in claim) return eventKey(claim.eventId);
  return `${CLAIMS}visitor/${claim.visitor}/${JSON.stringify([reward?.event, reward?.id ?? nonce])}`;
}

/** The choices of a decision that a claim may mean. */
function choicesMeant(first: Place, { slot, arm }: Claim): Place[] {
  const { line, page } = first;
  const position = typeof slot === "string" ? (line.slotIds?.indexOf(slot) ?? -1) : slot;
  const isMeant = (id: string | null, at: number): boolean =>
    (position ?? at) === at && (arm ?? id) === id && !(page.marks[line.first + at] & VOID);
  return line.arms.flatMap((id, at) => (isMeant(id, at) ? [{ ...first, index: line.first + at }] : []));
}

/** A conversion goes to the choice that the visitor acted on, or failing that to the first that they saw. */
function likeliest(choices: readonly Place[], { nonce, reward }: Fact): Place | undefined {
  const holds = (test: (fact: Fact) => boolean): Place | undefined =>
    choices.find((place) => outcomeOf(place)?.facts.some(test));
  const earlierCopy = holds(
    (fact) => fact.nonce === nonce || (reward?.id !== undefined && fact.reward?.id === reward.id),
  );
  return earlierCopy ?? holds(({ exposes }) => exposes) ?? choices.find(isExposed) ?? choices[0];
}

function joinByEvent(ledger: Ledger, first: Address, { claim, ...fact }: ClaimedFact): void {
  const place = placeOf(ledger, first);
  const choices = place ? choicesMeant(place, claim) : [];
  const chosen = fact.reward && likeliest(choices, fact);
  if (!fact.reward) for (const choice of choices) join(ledger, addressOf(choice), fact);
  else if (chosen) join(ledger, addressOf(chosen), fact);
  else writeOff(ledger, fact, "orphaned");
}

function latestExposed(ledger: Ledger, visitor: string, fact: ClaimedFact): Address | undefined {
  // Twice the window, so that a reward that just misses it is reported as late rather than as an orphan.
  const since = fact.time - 2000 * Math.max(ledger.settings.reward.windowSeconds, 3600);
  for (const { time, address } of visitsOf(ledger, visitor, since)) {
    const place = time <= fact.time + CLOCK_SKEW_MS ? placeOf(ledger, address) : undefined;
    const chosen = place && likeliest(choicesMeant(place, fact.claim).filter(isExposed), fact);
    if (chosen) return addressOf(chosen);
  }
  return undefined;
}

function deliver(ledger: Ledger, address: Address, claimed: ClaimedFact): void {
  const { claim, ...fact } = claimed;
  if ("eventId" in claim) joinByEvent(ledger, address, claimed);
  else join(ledger, address, fact);
}

/** Points a record at its decision, and joins whatever waited in it. */
function settleClaim(ledger: Ledger, key: string, address: Address): void {
  const waiting = ledger.records.read<ClaimRecord>(key);
  ledger.records.write<ClaimRecord>(key, { address, facts: [], due: waiting?.due });
  if (!waiting) return;
  for (const fact of waiting.facts) {
    if (fact.reward) ledger.head.rewards[waitingAs(waiting)]--;
    deliver(ledger, address, fact);
  }
}

export function isEventIdTaken({ records }: Ledger, eventId: string): boolean {
  return records.read<ClaimRecord>(eventKey(eventId))?.address !== undefined;
}

export function registerEventId(ledger: Ledger, eventId: string, first: Address): void {
  settleClaim(ledger, eventKey(eventId), first);
}

export function joinByClaim(ledger: Ledger, claim: Claim, fact: Fact): void {
  const claimed = { ...fact, claim };
  const subject = keyOf(claimed);
  const address = ledger.records.read<ClaimRecord>(subject)?.address;
  if (address) {
    deliver(ledger, address, claimed);
    return;
  }
  const record = ledger.records.edit<ClaimRecord>(subject, () => {
    // Which decision is a visitor's latest is known only once the queue has brought all that came before.
    const overdue = wholeSecond(fact.time + ("eventId" in claim ? patienceMs(ledger) : IN_FLIGHT_MS));
    schedule(ledger.store, { due: overdue, subject });
    return { facts: [], overdue, due: overdue };
  });
  keepWaiting(ledger, record, claimed, (other) => other.claim.slot === claim.slot && other.claim.arm === claim.arm);
}

/** A visitor's reward that found no decision looks again at these ages, in case the queue was holding it back. */
const SEARCH_AGES_MS = [2 * MINUTE_MS, 6 * HOUR_MS];

/** Keeps a claim's appointments: to resolve it, and at last, `keepMs` after it was sent, to delete it. */
export function reviewClaim(ledger: Ledger, subject: string, due: number, keepMs: number): void {
  const { records, store } = ledger;
  const record = records.read<ClaimRecord>(subject);
  // An event id that has found its decision is deleted with that decision.
  if (!record || (record.address && subject.startsWith(`${CLAIMS}event/`))) return;
  if (record.address) {
    records.delete(subject);
    return;
  }
  const fact = record.facts.reduce((earliest, other) => (other.time < earliest.time ? other : earliest));
  const address = "visitor" in fact.claim && latestExposed(ledger, fact.claim.visitor, fact);
  if (address) settleClaim(ledger, subject, address);
  else giveUp(ledger, record);
  const ages = "visitor" in fact.claim && !address ? [...SEARCH_AGES_MS, keepMs] : [keepMs];
  const next = ages.map((age) => wholeSecond(fact.time + age)).find((time) => time > due);
  if (next === undefined) records.delete(subject);
  else {
    records.edit(subject, () => record).due = next;
    schedule(store, { due: next, subject });
  }
}
