import { Delays } from "../core/delays.ts";
import type { Page } from "./book.ts";
import { editColumn, readColumn } from "./counts/columns.ts";
import type { Ledger } from "./ledger.ts";

/**
 * Long windows. Waiting a week to learn would waste the week, and learning "no purchase" after ten minutes would
 * punish new arms and arms that sell slowly. So a choice is taught at a ladder of ages, the same for every choice, and
 * counts for the part of its arm's reward that has usually come by then. A window of ten minutes or less has one rung.
 */
const AGES_SECONDS = [10, 30, 60, 120, 240, 480, 960, 1920, 3840, 6720, 10080].map((minutes) => 60 * minutes);

/** Room for an isolate whose clock is a little behind the object's. */
const GRACE_MS = 250;

export function stagesOf(windowSeconds: number): number {
  return AGES_SECONDS.findIndex((age) => age >= windowSeconds) + 1;
}

/** When a page reaches a rung, counted from 0. */
function stageTime({ last, windowSeconds }: Page, stage: number): number {
  return last + 1000 * Math.min(AGES_SECONDS[stage], windowSeconds) + GRACE_MS;
}

/** The latest sending time of the rewards that a lesson may use. Quick rewards wait for the slow ones of their age. */
export function cutoffOf(time: number, windowSeconds: number, stage: number): number {
  return time + 1000 * Math.min(AGES_SECONDS[stage], windowSeconds);
}

/** Whether its windows have closed, and the queue has caught up with that moment. */
export function isClosed(page: Page): boolean {
  return page.stage >= stagesOf(page.windowSeconds);
}

/** When a page next has something to teach. After its last rung, only a correction can bring it back. */
export function nextLesson(page: Page): number {
  const stages = stagesOf(page.windowSeconds);
  if (page.stage < stages) return stageTime(page, page.stage);
  return page.revised ? stageTime(page, stages - 1) : Infinity;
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
export function noteGain(ledger: Ledger, row: number, stage: number, gain: number): void {
  const pooled = editPooled(ledger);
  pooled.seen[stage]++;
  editColumn(ledger, "delays", `seen:${stage}`)[row]++;
  if (gain === 0) return;
  pooled.gained[stage] += Math.abs(gain);
  pooled.squares[stage] += gain ** 2;
  editColumn(ledger, "delays", `gained:${stage}`)[row] += Math.abs(gain);
}

/** For one window, gives the part of an arm's reward that has come by a rung, as far as is known now. */
export function maturities(ledger: Ledger, windowSeconds: number): (row: number, stage: number) => number {
  const ages = AGES_SECONDS.slice(0, stagesOf(windowSeconds)).map((age) => Math.min(age, windowSeconds));
  const pooled = editPooled(ledger);
  const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);
  // Amounts count as so many rewards of the size that dominates their variance.
  const typicalReward = total(pooled.squares) / total(pooled.gained) || 1;
  const delays = new Delays(ages, {
    seen: ages.map((_, rung) => pooled.seen[rung]),
    gained: ages.map((_, rung) => pooled.gained[rung] / typicalReward),
  });
  const known = new Map<number, number>();
  return (row, stage) => {
    const column = (name: string): number[] =>
      ages.map((_, rung) => readColumn(ledger, "delays", `${name}:${rung}`)[row] ?? 0);
    const key = row * ages.length + stage;
    const maturity =
      known.get(key) ??
      delays.maturity({ seen: column("seen"), gained: column("gained").map((gain) => gain / typicalReward) }, stage);
    known.set(key, maturity);
    return maturity;
  };
}
