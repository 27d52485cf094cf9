import { armsDrawnFrom, type PastDecision } from "../core/observe.ts";
import { ArmHistory } from "../ledger/arm-changes.ts";
import { BOOKS, type Book, bookKey, CUT_SHORT, linesOf, type Place, packOf, pageAt } from "../ledger/book.ts";
import { aggregateAt } from "../ledger/join.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isClosed } from "../ledger/maturity.ts";
import { omitting } from "../ledger/omit.ts";
import { LAST } from "../ledger/store.ts";
import { pastDecision } from "../ledger/teach.ts";
import { formatAddress } from "../wire/address.ts";
import type { LoggedArm, LoggedEvent } from "../wire/event.ts";
import { type Detail, type Pack, readDetails } from "../wire/pack.ts";

/** A place in the log: a book's second, a page of that book, and a choice of that page. */
export type Cursor = readonly [second: number, page: number, index: number];

export const START: Cursor = [0, 0, 0];

const KEYS_AT_ONCE = 200;

export function isFinal({ page, index }: Place): boolean {
  return isClosed(page) && !(page.marks[index] & CUT_SHORT);
}

/** The books from one second up to another, oldest first unless `reverse`. */
export function* booksIn({ store, records }: Ledger, first: number, until: number, reverse = false): Generator<Book> {
  let [low, high] = [bookKey(first), until === Infinity ? BOOKS + LAST : bookKey(until)];
  for (;;) {
    const keys = store.keys(low, high, KEYS_AT_ONCE, reverse);
    for (const key of keys) yield records.read<Book>(key) as Book;
    if (keys.length < KEYS_AT_ONCE) return;
    if (reverse) high = keys[KEYS_AT_ONCE - 1];
    else low = `${keys[KEYS_AT_ONCE - 1]}\u0001`;
  }
}

/** Every stored choice from a cursor on, in books before the second `until`. */
export function* placesFrom(ledger: Ledger, from: Cursor, until = Infinity): Generator<[Place, Cursor]> {
  for (const book of booksIn(ledger, from[0], until)) {
    const [, firstPage, firstIndex] = book.second === from[0] ? from : START;
    for (let number = firstPage; number < book.pages.length; number++) {
      const page = pageAt(book, number);
      const pack = packOf(ledger, book, page);
      const least = number === firstPage ? firstIndex : 0;
      for (const line of linesOf(pack)) {
        for (let index = Math.max(least, line.first); index < line.first + line.arms.length; index++) {
          yield [{ book, page, pack, line, index }, [book.second, number, index]];
        }
      }
    }
  }
}

export function idOf({ pack, line }: Place): string {
  return line.eventId ?? formatAddress({ second: pack.second, pack: pack.id, index: line.first });
}

/** Turns stored choices into the log's events. It is for one run through neighbouring choices, which share their decoding. */
export class RowReader {
  readonly #ledger: Ledger;
  readonly #arms: ArmHistory;
  #pack: Pack | undefined;
  #details: Detail[] = [];

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#arms = new ArmHistory(ledger);
  }

  /** Nothing if its visitor has been erased. */
  detail({ pack, line }: Place): Detail {
    if (pack !== this.#pack) [this.#pack, this.#details] = [pack, readDetails(pack)];
    return this.#details[line.position];
  }

  /** Nothing for an empty item or an erased visitor. */
  event(place: Place): LoggedEvent | undefined {
    const { pack, line, index } = place;
    const slot = index - line.first;
    const [arm, detail] = [line.arms[slot], this.detail(place)];
    if (arm === null || !detail) return undefined;
    const [{ context, items }, probabilities, paths] = detail;
    return {
      time: line.time,
      id: idOf(place),
      context: context && omitting(context, this.#ledger.settings.log.omit),
      eligible: this.#eligible(pastDecision(pack, line, detail), slot, arm),
      arm,
      slot: line.arms.length > 1 ? slot : undefined,
      item: items?.[slot],
      probability: probabilities[slot],
      path: paths[slot],
      reward: aggregateAt(place).value ?? pack.defaultReward,
    };
  }

  #eligible(decision: PastDecision, slot: number, chosen: string): LoggedArm[] {
    const { items, arms: passed } = decision.occasion;
    // An arm that came with the request may be listed under any item.
    const catalogue = this.#arms.at(decision.version, passed ? undefined : items?.[slot]);
    const arms = armsDrawnFrom(catalogue, decision, slot).map(({ arm: { id, features } }) => ({ id, features }));
    return arms.some(({ id }) => id === chosen) ? arms : [...arms, { id: chosen }];
  }
}
