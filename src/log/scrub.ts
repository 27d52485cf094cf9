import type { Duty } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { scrubBook } from "../ledger/omit.ts";
import { booksIn } from "./rows.ts";

const PASS_BYTES = 2 * 2 ** 20;
const BOOK_BYTES = 4_000;

function isScrubbed({ head, settings }: Ledger): boolean {
  const { omit } = settings.log;
  return omit.length === 0 || (head.scrub?.omit === JSON.stringify(omit) && head.scrub.second === undefined);
}

/** When `log.omit` changes, removes its fields from the decisions that are already stored. */
function scrubStep(ledger: Ledger): void {
  const { head, settings } = ledger;
  const omit = JSON.stringify(settings.log.omit);
  const first = head.scrub?.omit === omit ? (head.scrub.second ?? 0) : 0;
  head.scrub = { omit };
  let bytes = 0;
  for (const book of booksIn(ledger, first, Infinity)) {
    if (bytes > PASS_BYTES) {
      head.scrub = { omit, second: book.second };
      return;
    }
    bytes += book.bytes + BOOK_BYTES;
    scrubBook(ledger, book, true);
  }
}

export const scrubbing: Duty = {
  next: (ledger, now) => (isScrubbed(ledger) ? Infinity : now),
  run: (keeper) => keeper.write(scrubStep),
};
