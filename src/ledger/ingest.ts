import type { Arm } from "../core/arm.ts";
import { adopting } from "../core/revision.ts";
import type { Message } from "../wire/message.ts";
import { DEFERRED, PASSED_ARMS, type Pack, readDetails } from "../wire/pack.ts";
import type { Report } from "../wire/report.ts";
import { type Book, editBook, linesOf, type Page, placeOf, segmentKey, VOID, visitBy } from "./book.ts";
import { isEventIdTaken, joinByClaim, registerEventId } from "./claims.ts";
import { reconfigure } from "./configure.ts";
import { expose, join, joinAt, waitingAs } from "./join.ts";
import type { Ledger } from "./ledger.ts";
import { nextLesson } from "./maturity.ts";
import { indexVisit } from "./visitors.ts";
import { noteArrivals } from "./watermark.ts";
import { writeOff, writeOffOnce } from "./write-offs.ts";

/** Takes a batch from the queue, in any order and with any repeats. It counts and joins; learning comes at the agenda's times. */
export function ingest(ledger: Ledger, messages: readonly Message[], now: number): void {
  const { head } = ledger;
  const current = messages.flatMap((message) => (message.epoch === head.epoch ? message : outdated(ledger, message)));
  if (current.length === 0) return;
  noteArrivals(
    head.watermark,
    current.map(({ sent }) => sent),
    now,
  );

  const packs = current.flatMap(({ pack }) => pack ?? []);
  const catalogue = adopting(ledger.catalogue, packs.flatMap(passedChoices));
  if (catalogue !== ledger.catalogue) reconfigure(ledger, ledger.settings, catalogue);

  // One new segment for each second that this batch brings decisions of.
  const segments = new Map<number, number>();
  for (const { pack, lost = 0 } of current) if (pack && addPack(ledger, pack, segments)) head.pipeline.lost += lost;

  for (const { target, fact } of current.flatMap(({ reports = [] }) => reports)) {
    if (fact.reward) head.lastReward = Math.max(head.lastReward ?? 0, fact.time);
    if ("second" in target) join(ledger, target, fact);
    else joinByClaim(ledger, target, fact);
    // Rewards under a long window can touch more books than fit in memory.
    ledger.records.flushIfLarge();
  }
}

/**
 * Counts the rewards of another epoch as stale, and returns what still applies: an isolate that has not yet heard of a
 * reset labels a reward by event id or visitor with the old epoch, though its decision may be of the new one.
 */
function outdated(ledger: Ledger, { scenario, epoch, sent, reports = [] }: Message): Message[] {
  const { formerEpoch, created } = ledger.head;
  const applies = ({ target, fact }: Report): boolean =>
    epoch === formerEpoch && !("second" in target) && fact.time >= created;
  for (const report of reports) if (!applies(report)) writeOff(ledger, report.fact, "stale");
  return reports.some(applies) ? [{ scenario, epoch, sent, reports: reports.filter(applies) }] : [];
}

function passedChoices(pack: Pack): Arm[] {
  const lines = linesOf(pack).filter(({ flags }) => flags & PASSED_ARMS);
  const details = lines.length > 0 ? readDetails(pack) : [];
  return lines.flatMap(
    ({ position, arms }) => details[position]?.[0].arms?.filter(({ id }) => arms.includes(id)) ?? [],
  );
}

/** Returns whether the pack was new. */
function addPack(ledger: Ledger, pack: Pack, segments: Map<number, number>): boolean {
  const { head, records } = ledger;
  const { second, id, windowSeconds } = pack;
  const lines = linesOf(pack);
  const choices = lines.reduce((sum, { arms }) => sum + arms.length, 0);
  if (second < head.floor) {
    const isNew = writeOffOnce(ledger, id);
    if (isNew) head.pipeline.lost += choices;
    return isNew;
  }
  const book = editBook(ledger, second);
  if (book.packs.includes(id)) {
    head.pipeline.redelivered++;
    return false;
  }

  const segment = segments.get(second) ?? book.segments++;
  segments.set(second, segment);
  records.edit<Pack[]>(segmentKey(second, segment), () => []).push(pack);
  const bytes = pack.heads.length + pack.details.length;
  book.bytes += bytes;
  head.logBytes += bytes;

  const last = lines.reduce((latest, { time }) => Math.max(latest, time), 0);
  const page: Page = {
    pack: id,
    segment,
    last,
    windowSeconds,
    rung: 0,
    revised: false,
    marks: new Uint16Array(choices),
    outcomes: [],
  };
  book.packs.push(id);
  book.pages.push(page);
  head.lastDecision = Math.max(head.lastDecision ?? 0, last);
  countDecisions(ledger, book, page, pack);
  joinStrays(ledger, book, page);
  visitBy(ledger, book, nextLesson(page));
  return true;
}

function countDecisions(ledger: Ledger, book: Book, page: Page, pack: Pack): void {
  const { head } = ledger;
  for (const line of linesOf(pack)) {
    const { first, arms, eventId, visitor, time } = line;
    if (eventId !== undefined && isEventIdTaken(ledger, eventId)) {
      head.pipeline.reusedIds++;
      page.marks.fill(VOID, first, first + arms.length);
      continue;
    }
    head.requests++;
    for (let index = first; index < first + arms.length; index++) {
      if (arms[index - first] === null) page.marks[index] = VOID;
      else if (line.flags & DEFERRED) head.pipeline.unseen++;
      else expose(ledger, { book, page, pack, line, index });
    }
    const address = { second: pack.second, pack: pack.id, index: first };
    if (visitor !== undefined) indexVisit(ledger, visitor, { time, address });
    if (eventId !== undefined) registerEventId(ledger, eventId, address);
  }
}

function joinStrays(ledger: Ledger, book: Book, page: Page): void {
  const stray = book.strays.find(({ pack }) => pack === page.pack);
  if (!stray) return;
  book.strays = book.strays.filter((other) => other !== stray);
  for (const { index, ...fact } of stray.facts) {
    const place = placeOf(ledger, { second: book.second, pack: page.pack, index }, book);
    if (fact.reward) ledger.head.rewards[waitingAs(stray)]--;
    if (place) joinAt(ledger, place, fact);
    else if (fact.reward) ledger.head.rewards.orphaned++;
  }
}
