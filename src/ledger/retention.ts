import { LIMITS } from "../core/limits.ts";
import { cancel } from "./agenda.ts";
import { dropChangesBefore } from "./arm-changes.ts";
import { BOOKS, type Book, bookKey, type Line, linesOf, type Page, packOf, pagesOf, segmentKey } from "./book.ts";
import { type ClaimRecord, eventKey } from "./claims.ts";
import { giveUp } from "./join.ts";
import type { Ledger } from "./ledger.ts";
import { keysUnder } from "./store.ts";
import { DAY_MS } from "./time.ts";
import { dropVisitsBefore } from "./visitors.ts";

/** Old books are left to gather for this long, so that a busy scenario deletes them in a few passes rather than all day. */
const SWEEP_MS = 600_000;
const PASS_BOOKS = 600;
const PASS_BYTES = 4 * 2 ** 20;

/** How long a decision is stored. A day past its window is the least, since that is also how long repeats are recognised. */
export function keepMs({ settings }: Ledger): number {
  return Math.max(settings.log.days * DAY_MS, settings.reward.windowSeconds * 1000 + DAY_MS);
}

function oldestKeys({ store }: Ledger, limit: number): string[] {
  return keysUnder(store, BOOKS, limit);
}

export function isFull({ store }: Ledger, freed = 0): boolean {
  return store.bytes() - freed > LIMITS.storageBytes;
}

/** When a book may go, given how much would be stored without the `freed` bytes before it. */
function expiryOf(ledger: Ledger, book: Book, freed: number): number {
  const { head, settings } = ledger;
  if (isFull(ledger, freed)) return 0;
  if (book.due !== undefined) return Infinity;
  const opened = book.second * 1000;
  const windowMs =
    1000 *
    pagesOf(book).reduce((longest, page) => Math.max(longest, page.windowSeconds), settings.reward.windowSeconds);
  if (head.logBytes - freed > settings.log.megabytes * 2 ** 20) return opened + windowMs + SWEEP_MS;
  return opened + Math.max(keepMs(ledger), windowMs + DAY_MS);
}

/** The oldest books that are past the limits of age or size, up to one pass's worth. */
export function expiredBooks(ledger: Ledger, now: number): Book[] {
  const books: Book[] = [];
  let freed = 0;
  for (const key of oldestKeys(ledger, PASS_BOOKS)) {
    const book = ledger.records.read<Book>(key);
    if (!book || freed > PASS_BYTES || expiryOf(ledger, book, freed) > now) break;
    books.push(book);
    freed += book.bytes;
  }
  return books;
}

export function nextSweep(ledger: Ledger): number {
  const [key] = oldestKeys(ledger, 1);
  const book = key === undefined ? undefined : ledger.records.read<Book>(key);
  return book ? expiryOf(ledger, book, 0) + SWEEP_MS : Infinity;
}

/** Frees a decision's event id, unless the id belongs to an earlier decision. */
export function dropEventId({ records }: Ledger, book: Book, page: Page, { eventId, first }: Line): void {
  if (eventId === undefined) return;
  const owner = records.read<ClaimRecord>(eventKey(eventId))?.address;
  if (owner?.second === book.second && owner.pack === page.pack && owner.index === first)
    records.delete(eventKey(eventId));
}

/** Deletes the books of these seconds, which must be the oldest. Events for them that come later are counted as expired. */
export function dropBooks(ledger: Ledger, seconds: readonly number[]): void {
  const { head, records, store } = ledger;
  for (const second of seconds) {
    const book = records.read<Book>(bookKey(second));
    if (!book) continue;
    for (const page of pagesOf(book)) {
      for (const line of linesOf(packOf(ledger, book, page))) dropEventId(ledger, book, page, line);
    }
    for (const stray of book.strays) giveUp(ledger, stray);
    for (let segment = 0; segment < book.segments; segment++) records.delete(segmentKey(second, segment));
    if (book.due !== undefined) cancel(store, { due: book.due, subject: bookKey(second) });
    records.delete(bookKey(second));
    head.logBytes -= book.bytes;
    head.floor = Math.max(head.floor, second + 1);
  }
  dropVisitsBefore(ledger, head.floor * 1000);
  dropChangesBefore(ledger, head.floor * 1000);
}
