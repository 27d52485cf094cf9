import { Delays } from "../core/delays.ts";
import { sum } from "../core/maths.ts";
import type { Page } from "./book.ts";
import { addToColumn, readColumn } from "./counts/columns.ts";
import type { Ledger } from "./ledger.ts";

/**
 * Long windows. Waiting a week to learn would waste the week, and learning "no purchase" after ten minutes would
 * punish new arms and arms that sell slowly. So a choice is taught at a ladder of ages, the same for every choice, and
 * counts for the part of its arm's reward that has usually come by then. A window of ten minutes or less has one rung.
 */
const AGES_SECONDS = [10, 30, 60, 120, 240, 480, 960, 1920, 3840, 6720, 10080].map((minutes) => 60 * minutes);

/** Room for an isolate whose clock is a little behind the object's. */
const GRACE_MS = 250;

export function rungsOf(windowSeconds: number): number {
  return AGES_SECONDS.findIndex((age) => age >= windowSeconds) + 1;
}

/** When a page reaches a rung, counted from 0. */
function rungTime({ last, windowSeconds }: Page, rung: number): number {
  return last + 1000 * Math.min(AGES_SECONDS[rung], windowSeconds) + GRACE_MS;
}

/** The latest sending time of the rewards that a lesson may use. Quick rewards wait for the slow ones of their age. */
export function cutoffOf(time: number, windowSeconds: number, rung: number): number {
  return time + 1000 * Math.min(AGES_SECONDS[rung], windowSeconds);
}

/** Whether its windows have closed, and the queue has caught up with that moment. */
export function isClosed(page: Page): boolean {
  return page.rung >= rungsOf(page.windowSeconds);
}

/** When a page next has something to teach. After its last rung, only a correction can bring it back. */
export function nextLesson(page: Page): number {
  const rungs = rungsOf(page.windowSeconds);
  if (page.rung < rungs) return rungTime(page, page.rung);
  return page.revised ? rungTime(page, rungs - 1) : Infinity;
}

/** For each rung, over all arms: the choices that have reached it, and the sum and the squares of what they gained on the way. */
interface Pooled {
  readonly seen: Float64Array;
  readonly gained: Float64Array;
  readonly squares: Float64Array;
}

function editPooled({ records }: Ledger): Pooled {
  const zeros = (): Float64Array => new Float64Array(AGES_SECONDS.length);
  return records.edit<Pooled>("delays/pooled", () => ({ seen: zeros(), gained: zeros(), squares: zeros() }));
}

/** Notes that a choice of the arm in `row` has reached a rung, with this much more reward than at the one before. */
export function noteGain(ledger: Ledger, row: number, rung: number, gain: number): void {
  const pooled = editPooled(ledger);
  pooled.seen[rung]++;
  addToColumn(ledger, "delays", `seen:${rung}`, row, 1);
  if (gain === 0) return;
  pooled.gained[rung] += Math.abs(gain);
  pooled.squares[rung] += gain ** 2;
  addToColumn(ledger, "delays", `gained:${rung}`, row, Math.abs(gain));
}

/** For one window, gives the part of an arm's reward that has come by a rung, as far as is known now. */
export function maturities(ledger: Ledger, windowSeconds: number): (row: number, rung: number) => number {
  const ages = AGES_SECONDS.slice(0, rungsOf(windowSeconds)).map((age) => Math.min(age, windowSeconds));
  const pooled = editPooled(ledger);
  // Amounts count as so many rewards of the size that dominates their variance.
  const typicalReward = sum(pooled.squares) / sum(pooled.gained) || 1;
  const delays = new Delays(ages, {
    seen: ages.map((_, rung) => pooled.seen[rung]),
    gained: ages.map((_, rung) => pooled.gained[rung] / typicalReward),
  });
  const known = new Map<number, number>();
  return (row, rung) => {
    const column = (name: string): number[] =>
      ages.map((_, each) => readColumn(ledger, "delays", `${name}:${each}`)[row] ?? 0);
    const key = row * ages.length + rung;
    const maturity =
      known.get(key) ??
      delays.maturity({ seen: column("seen"), gained: column("gained").map((gain) => gain / typicalReward) }, rung);
    known.set(key, maturity);
    return maturity;
  };
}
