import * as codec from "../core/codec.ts";
import { toBytes } from "../core/utf8.ts";
import type { Address } from "../wire/address.ts";
import { type Detail, type Head, type Pack, readDetails, readHeads } from "../wire/pack.ts";
import type { Fact } from "../wire/report.ts";
import { cancel, schedule, wholeSecond } from "./agenda.ts";
import type { Ledger } from "./ledger.ts";
import { sortable } from "./store.ts";

/**
 * What has happened to the decisions of one second. The decisions themselves lie unchanged in that second's
 * segments, one for each batch that brought some, so that a reward rewrites only this small record.
 */
export interface Book {
  readonly second: number;
  /** The id of each page's pack. */
  readonly packs: number[];
  /** A busy second has hundreds, and a reward needs one, so each stays packed until `pageAt` opens it. */
  readonly pages: (Page | Uint8Array)[];
  /** Facts that came before their pack. */
  strays: Stray[];
  segments: number;
  /** The size of its segments. */
  bytes: number;
  /** Its appointment in the agenda. */
  due?: number;
}

/** The state of one pack. */
export interface Page {
  readonly pack: number;
  readonly segment: number;
  /** The time of its last decision, from which its age is counted. */
  readonly last: number;
  readonly windowSeconds: number;
  /** How many rungs of the ladder of ages it has passed; see maturity.ts. */
  rung: number;
  /** Whether facts have come since its last lesson. */
  revised: boolean;
  /** The share of its choices that are learned from, if not all. It is fixed at the first lesson, so that it cannot depend on what comes later. */
  sample?: number;
  /** Whether the fields that are kept out of the log have been removed from its pack. */
  scrubbed?: boolean;
  /** For each choice, the flags below and the weight that has been taught. */
  readonly marks: Uint16Array;
  readonly outcomes: Outcome[];
}

/** The weight that has been taught, in steps. */
export const WEIGHT_BITS = 0xff;
/** A choice's weight is taught in at most this many instalments. */
export const WEIGHT_STEPS = 4;
/** It counts: it was not deferred, or has been seen. */
export const EXPOSED = 0x100;
/** It is no choice at all: an empty item, or a repeat of an event id. */
export const VOID = 0x200;
export const LEARNED = 0x400;
export const SKIPPED = 0x800;
/** Its window was open when a backup was taken, so its reward is unknown. */
export const CUT_SHORT = 0x1000;

/** The rewards of one choice. */
export interface Outcome {
  readonly index: number;
  readonly facts: Fact[];
  /** How much above the default reward the models have been taught. */
  taught: number;
}

export interface Stray {
  readonly pack: number;
  readonly facts: (Fact & { readonly index: number })[];
  /** When its rewards stop counting as pending; `undefined` once they are orphans. */
  overdue?: number;
}

export const BOOKS = "book/";

export function bookKey(second: number): string {
  return BOOKS + sortable(second);
}

export function segmentKey(second: number, segment: number): string {
  return `segment/${sortable(second)}/${segment}`;
}

function closePages({ pages }: Book): void {
  // The copy drops the encoder's spare room.
  for (const [number, page] of pages.entries())
    if (!(page instanceof Uint8Array)) pages[number] = codec.pack(page).slice();
}

export function editBook({ records }: Ledger, second: number): Book {
  const fresh = (): Book => ({ second, packs: [], pages: [], strays: [], segments: 0, bytes: 0 });
  return records.edit(bookKey(second), fresh, closePages);
}

export function pageAt({ pages }: Book, number: number): Page {
  const held = pages[number];
  const page = held instanceof Uint8Array ? codec.unpack<Page>(held) : held;
  pages[number] = page;
  return page;
}

export function pagesOf(book: Book): Page[] {
  return book.packs.map((_, number) => pageAt(book, number));
}

/** Brings a book's appointment forward to `time`, if that is sooner. */
export function visitBy({ store }: Ledger, book: Book, time: number): void {
  const due = wholeSecond(time);
  if (due >= (book.due ?? Infinity)) return;
  const subject = bookKey(book.second);
  if (book.due !== undefined) cancel(store, { due: book.due, subject });
  schedule(store, { due, subject });
  book.due = due;
}

/** One decision of a pack. */
export interface Line {
  /** Its place among the pack's decisions. */
  readonly position: number;
  /** The index of its first choice among the pack's choices. */
  readonly first: number;
  readonly time: number;
  readonly flags: number;
  readonly arms: Head[2];
  readonly visitor: string | undefined;
  readonly eventId: string | undefined;
  readonly slotIds: Head[5];
}

const linesByPack = new WeakMap<Pack, Line[]>();

export function linesOf(pack: Pack): Line[] {
  let lines = linesByPack.get(pack);
  if (!lines) {
    let choices = 0;
    lines = readHeads(pack).map(([offset, flags, arms, visitor, eventId, slotIds], position) => {
      const first = choices;
      choices += arms.length;
      return {
        position,
        first,
        time: pack.second * 1000 + offset,
        flags,
        arms,
        visitor: visitor ?? undefined,
        eventId: eventId ?? undefined,
        slotIds,
      };
    });
    linesByPack.set(pack, lines);
  }
  return lines;
}

export function packOf({ records }: Ledger, { second }: Book, page: Page): Pack {
  const pack = records.read<Pack[]>(segmentKey(second, page.segment))?.find(({ id }) => id === page.pack);
  if (!pack) throw new Error(`A pack of second ${second} is missing from its segment.`);
  return pack;
}

/** A stored choice, with everything around it. */
export interface Place {
  readonly book: Book;
  readonly page: Page;
  readonly pack: Pack;
  readonly line: Line;
  readonly index: number;
}

export function placeOf(
  ledger: Ledger,
  address: Address,
  book = ledger.records.read<Book>(bookKey(address.second)),
): Place | undefined {
  const { index } = address;
  const number = book?.packs.indexOf(address.pack) ?? -1;
  if (!book || number < 0) return undefined;
  const page = pageAt(book, number);
  if (index >= page.marks.length) return undefined;
  const pack = packOf(ledger, book, page);
  const line = linesOf(pack).findLast(({ first }) => first <= index);
  return line && { book, page, pack, line, index };
}

export function addressOf({ pack, index }: Place): Address {
  return { second: pack.second, pack: pack.id, index };
}

export function isExposed({ page, index }: Place): boolean {
  return (page.marks[index] & EXPOSED) !== 0;
}

export function outcomeOf({ page, index }: Place): Outcome | undefined {
  return page.outcomes.find((outcome) => outcome.index === index);
}

/** The last moment at which a reward for this decision is in time. */
export function deadlineOf({ line, pack }: Pick<Place, "line" | "pack">): number {
  return line.time + pack.windowSeconds * 1000;
}

/** Changes a stored pack: the one exception to segments being written once. */
export function rewritePack(
  ledger: Ledger,
  book: Book,
  page: Page,
  change: (heads: Head[], details: Detail[]) => void,
): void {
  const pack = packOf(ledger, book, page);
  const [heads, details] = [readHeads(pack), readDetails(pack)];
  change(heads, details);
  const segment = ledger.records.edit<Pack[]>(segmentKey(book.second, page.segment), () => []);
  segment[segment.findIndex(({ id }) => id === pack.id)] = {
    ...pack,
    heads: toBytes(JSON.stringify(heads)),
    details: toBytes(JSON.stringify(details)),
  };
}
