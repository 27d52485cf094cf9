import { cancel } from "../ledger/agenda.ts";
import { bookKey, type Place, placeOf, rewritePack, VOID } from "../ledger/book.ts";
import { CLAIMS, type ClaimRecord } from "../ledger/claims.ts";
import { giveUp } from "../ledger/join.ts";
import type { Duty } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { dropEventId } from "../ledger/retention.ts";
import { keysUnder, NOTHING, sortable } from "../ledger/store.ts";
import { HOUR_MS, MINUTE_MS } from "../ledger/time.ts";
import { forgetVisitor, visitsOf } from "../ledger/visitors.ts";

const PASS_DECISIONS = 500;
const ERASURES = "erasure/";
/** Decisions may still be in a buffer or on the queue, so an erasure is repeated after these times. */
const REPEATS_MS = [MINUTE_MS, 6 * HOUR_MS];

export interface Erasure {
  readonly erased: number;
  /** Whether the visitor has more decisions than one pass takes. */
  readonly more: boolean;
}

/** The counts keep what it added to them. From here on it is no choice, so nothing joins it or learns from it. */
function eraseDecision(ledger: Ledger, { book, page, line }: Place): void {
  const end = line.first + line.arms.length;
  ledger.records.write(bookKey(book.second), book);
  dropEventId(ledger, book, page, line);
  page.marks.fill(VOID, line.first, end);
  const others = page.outcomes.filter(({ index }) => index < line.first || index >= end);
  page.outcomes.splice(0, Infinity, ...others);
  rewritePack(ledger, book, page, (heads, details) => {
    heads[line.position] = [0, 0, line.arms.map(() => null)];
    details[line.position] = null;
  });
}

/** Rewards that were sent by user id are filed under the visitor. */
function eraseClaims(ledger: Ledger, visitor: string, before: number): void {
  const prefix = `${CLAIMS}visitor/${visitor}/`;
  for (const key of keysUnder(ledger.store, prefix)) {
    const claim = ledger.records.read<ClaimRecord>(key);
    if (!claim || claim.facts.some(({ time }) => time > before) || 1000 * (claim.address?.second ?? 0) > before)
      continue;
    giveUp(ledger, claim);
    ledger.records.delete(key);
    // An appointment's key holds its subject, and so the visitor and the reward's id.
    if (claim.due !== undefined) cancel(ledger.store, { due: claim.due, subject: key });
  }
}

/** Erases one pass's worth of the decisions that were made for a visitor up to `before`. */
function eraseVisits(ledger: Ledger, visitor: string, before: number): Erasure {
  let [erased, later] = [0, false];
  ledger.head.erasures = (ledger.head.erasures ?? 0) + 1;
  for (const { time, address } of [...visitsOf(ledger, visitor, 0)]) {
    later ||= time > before;
    const place = time <= before ? placeOf(ledger, address) : undefined;
    if (place?.line.visitor !== visitor) continue;
    if (erased === PASS_DECISIONS) return { erased, more: true };
    eraseDecision(ledger, place);
    ledger.records.flushIfLarge();
    erased++;
  }
  // A visitor who has come back needs the index. Its older entries now lead to nothing.
  if (!later) forgetVisitor(ledger, visitor);
  eraseClaims(ledger, visitor, before);
  return { erased, more: false };
}

export function eraseVisitor(ledger: Ledger, visitor: string, now: number): Erasure {
  const erasure = eraseVisits(ledger, visitor, now);
  if (erasure.more) return erasure;
  for (const wait of REPEATS_MS) ledger.store.put(`${ERASURES}${sortable(now + wait)}/${visitor}/${now}`, NOTHING);
  return erasure;
}

function firstRepeat({ store }: Ledger): string | undefined {
  return keysUnder(store, ERASURES, 1)[0];
}

export const erasing: Duty = {
  next: (ledger) => Number(firstRepeat(ledger)?.split("/")[1] ?? Infinity),
  run: (keeper) =>
    keeper.write((ledger) => {
      const key = firstRepeat(ledger) as string;
      const [, , visitor, before] = key.split("/");
      if (!eraseVisits(ledger, visitor, Number(before)).more) ledger.store.delete(key);
    }),
};
