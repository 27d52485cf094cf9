import { cancel, firstAppointment } from "./agenda.ts";
import { BOOKS, type Book, pagesOf, visitBy } from "./book.ts";
import { reviewClaim } from "./claims.ts";
import { studyLesson } from "./counts/study.ts";
import { giveUp } from "./join.ts";
import type { Ledger } from "./ledger.ts";
import { nextLesson } from "./maturity.ts";
import { scrubBook } from "./omit.ts";
import { keepMs } from "./retention.ts";
import { observationsOf, type Pass, teachAll, teachPage } from "./teach.ts";
import { caughtUpTo, markerTime, nextChance } from "./watermark.ts";

/** A deployed object cannot time itself, so a pass is bounded by counts: choices, plus this many for each appointment. */
const PASS_CHOICES = 10_000;
const APPOINTMENT_COST = 10;
/** A learner that has been behind for longer than this is being outrun, not catching up after a pause. */
const CATCH_UP_MS = 60_000;
/** The CPU time that Cloudflare gives an alarm. The rest of a longer gap between passes is an outage. */
const LONGEST_PASS_MS = 30_000;

/** Keeps the appointments that the queue has caught up with, and teaches the models what they bring. */
export function work(ledger: Ledger, now: number, teach = teachAll): void {
  const { head, store } = ledger;
  const time = caughtUpTo(head.watermark, now);
  const behindMs = head.behind ? head.behind.forMs + Math.min(now - head.behind.at, LONGEST_PASS_MS) : 0;
  const pass: Pass = {
    parts: [],
    maturities: new Map(),
    sample: Math.min(1, (CATCH_UP_MS / behindMs) ** 2),
    work: 0,
  };

  let next = firstAppointment(store);
  for (; next && next.due <= time && pass.work < PASS_CHOICES; next = firstAppointment(store)) {
    cancel(store, next);
    pass.work += APPOINTMENT_COST;
    if (next.subject.startsWith(BOOKS)) reviewBook(ledger, next.subject, next.due, pass);
    else reviewClaim(ledger, next.subject, next.due, keepMs(ledger));
  }
  head.behind = next && next.due <= time ? { forMs: behindMs, at: now } : undefined;
  if (pass.parts.length > 0) teach(ledger, pass.parts);
  studyLesson(ledger, observationsOf(pass.parts.filter(({ page }) => page.sample !== 0)));
}

/** Books are brought up to their own appointment and no further, so that lessons come in the order of their ages. */
function reviewBook(ledger: Ledger, key: string, time: number, pass: Pass): void {
  const book = ledger.records.read<Book>(key);
  if (!book) return;
  ledger.records.write(key, book);
  book.due = undefined;
  let next = Infinity;
  for (const page of pagesOf(book)) {
    // One busy second can hold several passes' work. What is left is due again at once.
    if (pass.work < PASS_CHOICES + APPOINTMENT_COST) teachPage(ledger, book, page, time, pass);
    next = Math.min(next, nextLesson(page));
  }
  for (const stray of book.strays) {
    if ((stray.overdue ?? Infinity) <= time) giveUp(ledger, stray);
    next = Math.min(next, stray.overdue ?? Infinity);
  }
  visitBy(ledger, book, next);
  scrubBook(ledger, book);
}

/** Whether work is waiting on evidence that only a marker can bring. If so, the marker counts as sent. */
export function takeMarker({ head, store }: Ledger, now: number): boolean {
  const wanted = markerTime(head.watermark, firstAppointment(store)?.due ?? Infinity) <= now;
  if (wanted) head.watermark.marked = now;
  return wanted;
}

/** When `work` or `takeMarker` next has something to do. */
export function nextWork({ head, store }: Ledger, now: number): number {
  const next = firstAppointment(store);
  return next ? nextChance(head.watermark, next.due, now) : Infinity;
}
