import { isBeingReplaced } from "../backup/hold.ts";
import { InputError } from "../core/input.ts";
import { visitorOf } from "../core/sampler.ts";
import { toJsonLine } from "../files/json-lines.ts";
import type { Duty, Keeper } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { dropBooks, expiredBooks, isFull, nextSweep } from "../ledger/retention.ts";
import type { Bucket } from "../platform.ts";
import { linesFrom } from "./export.ts";
import { type Cursor, isFinal } from "./rows.ts";

/** How many of the archive's files one request searches for a visitor. */
const FILES_PER_ERASURE = 20;

/** A file is named for its first row, so that writing it again after a failure replaces it. */
function fileKey({ head }: Ledger, [second, page, index]: Cursor): string {
  const time = new Date(1000 * second).toISOString().slice(0, 19).replaceAll(":", "");
  return `${head.name}/${time}Z-${head.epoch.toString(36)}-${page}-${index}.jsonl`;
}

/** Copies one file's worth of the books from `first` to `last`, and returns the second that the archive is whole up to. */
async function archive(keeper: Keeper, bucket: Bucket, first: number, last: number): Promise<number> {
  const { ledger } = keeper;
  const { epoch, salt, erasures, archived } = ledger.head;
  const start: Cursor = archived && archived[0] >= first ? archived : [first, 0, 0];
  const { text, next = [last + 1, 0, 0] as const } = linesFrom(ledger, start, last + 1, (place, reader) => {
    const event = isFinal(place) ? reader.event(place) : undefined;
    // The visitor's digest and the salt are what a later erasure finds these rows by.
    return event && toJsonLine(Object.assign(event, { visitor: place.line.visitor }));
  });
  if (text !== "") await bucket.put(fileKey(ledger, start), text, { customMetadata: { salt } });
  const { head } = keeper.ledger;
  // A visitor who was erased meanwhile may be in the file, so it must be written again.
  if (head.epoch !== epoch || head.erasures !== erasures || isBeingReplaced(keeper.ledger.store)) return 0;
  keeper.write((current) => Object.assign(current.head, { archived: next }));
  return next[0];
}

/** Drops the decisions that are past the log's limits. With `log.archive`, only a full store drops any uncopied. */
export const sweeping: Duty = {
  next: nextSweep,
  async run(keeper, now) {
    const { ledger } = keeper;
    const seconds = expiredBooks(ledger, now).map(({ second }) => second);
    let until = Infinity;
    if (ledger.settings.log.archive && seconds.length > 0) {
      try {
        const bucket = keeper.surroundings.env.ARCHIVE;
        if (!bucket) throw new Error("log.archive is on, but the Worker has no R2 binding named ARCHIVE.");
        until = await archive(keeper, bucket, seconds[0], Math.max(...seconds));
      } catch (error) {
        if (!isFull(keeper.ledger) || keeper.ledger.head.epoch !== ledger.head.epoch) throw error;
        console.error("The scenario's storage is full, so its oldest decisions go unarchived.", error);
      }
    }
    const copied = seconds.filter((second) => second < until);
    if (copied.length > 0) keeper.write((current) => dropBooks(current, copied));
  },
};

/** Removes a visitor's rows from some of a scenario's files. `next` is the file to go on after, if there are more. */
export async function eraseFromArchive(
  bucket: Bucket,
  scenario: string,
  userId: string,
  after: string | undefined,
): Promise<{ erased: number; next?: string }> {
  const { objects, truncated } = await bucket.list({
    prefix: `${scenario}/`,
    startAfter: after,
    limit: FILES_PER_ERASURE,
  });
  let erased = 0;
  for (const { key } of objects) {
    const file = await bucket.get(key);
    if (!file) continue;
    const { customMetadata, etag } = file;
    const ending = `"visitor":"${visitorOf(userId, customMetadata?.salt ?? "")}"}`;
    const lines = (await file.text()).split("\n");
    const kept = lines.filter((line) => !line.endsWith(ending));
    if (kept.length === lines.length) continue;
    // Two erasures at once must not bring back each other's rows.
    if (!(await bucket.put(key, kept.join("\n"), { customMetadata, onlyIf: { etagMatches: etag } })))
      throw new InputError("the archive changed during the erasure; send it again", "conflict");
    erased += lines.length - kept.length;
  }
  return { erased, next: truncated ? (objects.at(-1)?.key ?? after) : undefined };
}
