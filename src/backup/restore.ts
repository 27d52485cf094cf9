import { pack, unpack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import { baseKey } from "../ledger/bases.ts";
import { BOOKS, type Book, CUT_SHORT, EXPOSED, LEARNED, pagesOf, SKIPPED } from "../ledger/book.ts";
import type { ScenarioHead } from "../ledger/head.ts";
import type { Duty, Keeper } from "../ledger/keeper.ts";
import { Ledger } from "../ledger/ledger.ts";
import { isClosed } from "../ledger/maturity.ts";
import { MemoryStore } from "../ledger/memory-store.ts";
import { publish } from "../ledger/publisher.ts";
import { isFull } from "../ledger/retention.ts";
import { LAST, OUTSIDE, readValue, type Store } from "../ledger/store.ts";
import { PAGE_RECORDS, readRecords } from "./backup.ts";
import { hold, isBeingReplaced, release } from "./hold.ts";
import { openPage } from "./page.ts";

/**
 * Pages are staged beside the scenario, which is not touched until the last has come and the whole has been checked.
 * From then on the restore finishes by itself, in steps. The records that deciding needs are replaced last, together.
 */
const JOB = `${OUTSIDE}restore`;
const STAGED = `${OUTSIDE}staged/`;
const READY = `${OUTSIDE}ready/`;
const SERVING = ["head", "catalogue", "learner", baseKey("catalogue"), baseKey("learner")];
/** The pages of an upload that has stopped are deleted after this long. */
const PATIENCE_MS = 600_000;

interface Job {
  readonly id: string;
  readonly phase: "uploading" | "clearing" | "moving" | "tidying";
  readonly pages: number;
  readonly due: number;
  /** Choices that will never be learned from, because their windows were open at the backup. */
  readonly skipped: number;
}

export interface Restoring {
  readonly state: "none" | "uploading" | "replacing";
  readonly pages?: number;
}

function jobOf(store: Store): Job | undefined {
  return readValue<Job>(store, JOB);
}

export function restoringOf(store: Store): Restoring {
  const job = jobOf(store);
  if (!job || job.phase === "tidying") return { state: "none" };
  return { state: job.phase === "uploading" ? "uploading" : "replacing", pages: job.pages };
}

function stagedKey(id: string, key: string): string {
  return SERVING.includes(key) ? READY + key : `${STAGED}${id}/${key}`;
}

/** A small scenario has no bases. */
function copyReady(store: Store, key: string, to: Store): void {
  const value = store.get(READY + key);
  if (value) to.put(key, value);
  else to.delete(key);
}

function checkServing(store: Store): void {
  try {
    const copy = new MemoryStore();
    for (const key of SERVING) copyReady(store, key, copy);
    publish(Ledger.open(copy) as Ledger);
  } catch (error) {
    throw new InputError(`this version cannot run the backup, so nothing was changed: ${(error as Error).message}`);
  }
}

export function restorePage(keeper: Keeper, bytes: Uint8Array): Restoring {
  const { id, number, last, records } = openPage(bytes);
  const { store, now } = keeper.surroundings;
  const job = jobOf(store);
  const continues = job?.id === id && job.phase !== "tidying";
  if (continues && number < job.pages) return restoringOf(store);
  if (isBeingReplaced(store)) throw new InputError("another restore is finishing; wait for it", "conflict");
  if (number !== (continues ? job.pages : 0))
    throw new InputError(`page ${number} of the backup is out of turn; start the restore again`, "conflict");

  keeper.write((ledger) => {
    if (number === 0) for (const key of SERVING) store.delete(READY + key);
    for (const [key, value] of records) store.put(stagedKey(id, key), value);
    // Otherwise the scenario would drop its own decisions to make room for a restore that may never finish.
    if (isFull(ledger))
      throw new InputError("the scenario and the backup do not fit together; restore under a new name", "too_large");
    if (last) {
      checkServing(store);
      hold(store, Infinity);
    }
    const [phase, due] = last ? (["clearing", 0] as const) : (["uploading", now() + PATIENCE_MS] as const);
    store.put(JOB, pack({ id, phase, due, pages: number + 1, skipped: 0 } satisfies Job));
  });
  if (last) advance(keeper);
  return restoringOf(store);
}

/** Deletes one step's worth of keys, and returns whether that was all. */
function deleteSome(store: Store, from: string, until: string, kept: readonly string[] = []): boolean {
  const keys = store.keys(from, until, PAGE_RECORDS);
  for (const key of keys) if (!kept.includes(key)) store.delete(key);
  return keys.length < PAGE_RECORDS;
}

/** The rewards of a window that was open at the backup are gone, and must not be learned as zeros. Returns how many choices go unlearned. */
function cutShort(book: Book): number {
  let skipped = 0;
  for (const { marks } of pagesOf(book).filter((page) => !isClosed(page))) {
    marks.forEach((mark, index) => {
      if ((mark & (EXPOSED | LEARNED | SKIPPED)) === EXPOSED) skipped++;
      marks[index] |= SKIPPED | CUT_SHORT;
    });
  }
  return skipped;
}

/** A new epoch keeps out every event in flight. The name and the keys stay, so that no revoked key comes back. */
function switchOver(keeper: Keeper, { name, keys, epoch }: ScenarioHead, skipped: number): void {
  const { store } = keeper.surroundings;
  for (const key of SERVING) {
    copyReady(store, key, store);
    store.delete(READY + key);
  }
  const head = readValue(store, "head") as ScenarioHead;
  head.pipeline.skipped += skipped;
  store.put("head", pack({ ...head, name, keys, epoch: keeper.newEpoch(), formerEpoch: epoch } satisfies ScenarioHead));
  release(store);
}

function moveSome(keeper: Keeper, head: ScenarioHead, job: Job): Job {
  const { store } = keeper.surroundings;
  const prefix = stagedKey(job.id, "");
  const { records, next } = readRecords(store, prefix, prefix + LAST);
  let { skipped } = job;
  for (const [staged, value] of records) {
    const key = staged.slice(prefix.length);
    const book = key.startsWith(BOOKS) ? unpack<Book>(value) : undefined;
    if (book) skipped += cutShort(book);
    store.put(key, book ? pack(book) : value);
    store.delete(staged);
  }
  if (next !== undefined) return { ...job, skipped };
  switchOver(keeper, head, skipped);
  return { ...job, phase: "tidying" };
}

/** One step. A small restore needs no more. */
function advance(keeper: Keeper): void {
  const { store } = keeper.surroundings;
  const { head } = keeper.ledger;
  keeper.forget();
  store.transaction(() => {
    let job = jobOf(store) as Job;
    if (job.phase === "uploading") job = { ...job, phase: "tidying" };
    if (job.phase === "clearing" && deleteSome(store, "", OUTSIDE, SERVING)) job = { ...job, phase: "moving" };
    if (job.phase === "moving") job = moveSome(keeper, head, job);
    store.put(JOB, pack(job));
    if (job.phase === "tidying" && deleteSome(store, READY, READY + LAST) && deleteSome(store, STAGED, STAGED + LAST))
      store.delete(JOB);
  });
}

export const restoring: Duty = { next: ({ store }) => jobOf(store)?.due ?? Infinity, run: advance };
