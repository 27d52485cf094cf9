import type { Observation } from "../core/observation.ts";
import { observe, type PastDecision } from "../core/observe.ts";
import { scramble, toUnit } from "../core/random.ts";
import { type Detail, type Pack, readDetails } from "../wire/pack.ts";
import { aggregate } from "./aggregate.ts";
import {
  type Book,
  EXPOSED,
  LEARNED,
  type Line,
  linesOf,
  type Outcome,
  type Page,
  packOf,
  SKIPPED,
  WEIGHT_BITS,
  WEIGHT_STEPS,
} from "./book.ts";
import { entryAt } from "./counts/tally.ts";
import type { Ledger } from "./ledger.ts";
import { cutoffOf, maturities, nextLesson, noteGain, rungsOf } from "./maturity.ts";

const BYTES_PER_CHOICE = 400;

/** The work of learning a page, in choices. Large contexts count as more, which bounds a pass's memory. */
export function workOf(page: Page, pack: Pack): number {
  return Math.max(page.marks.length, pack.details.length / BYTES_PER_CHOICE);
}

/** What one page has to teach. */
export interface Part {
  readonly page: Page;
  readonly observations: Observation[];
}

/** One pass of the learner. */
export interface Pass {
  readonly parts: Part[];
  /** The share of new choices to learn from: 1 unless the learner is behind. */
  readonly sample: number;
  /** By window, worked out once a pass. */
  readonly maturities: Map<number, ReturnType<typeof maturities>>;
  /** Choices looked at, which is what a pass is budgeted in. */
  work: number;
}

export function observationsOf(parts: readonly Part[]): Observation[] {
  return parts.flatMap(({ observations }) => observations);
}

export function teachAll(ledger: Ledger, parts: readonly Part[]): void {
  ledger.changeLearner().learn(observationsOf(parts));
}

export function pastDecision(pack: Pack, line: Line, detail: NonNullable<Detail>): PastDecision {
  const [occasion, probabilities] = detail;
  return {
    occasion,
    version: pack.version,
    choices: line.arms.map((arm, at) => (arm === null ? null : { arm, probability: probabilities[at] })),
  };
}

/** A number between 0 and 1 that depends on where a choice is stored, and so never on its reward. */
function lot(pack: Pack, index: number): number {
  return toUnit(scramble(scramble(pack.id) + index));
}

/** How far above the default reward a choice stands at a rung. */
function excessAt(pack: Pack, line: Line, outcome: Outcome | undefined, rung: number): number {
  if (!outcome || rung < 0) return 0;
  const { value = pack.defaultReward } = aggregate(outcome.facts, cutoffOf(line.time, pack.windowSeconds, rung), true);
  return value - pack.defaultReward;
}

/** Teaches a page whatever is due by `time`: the difference between where each choice stands and what it has taught. */
export function teachPage(ledger: Ledger, book: Book, page: Page, time: number, pass: Pass): void {
  const rungs = rungsOf(page.windowSeconds);
  while (nextLesson(page) <= time) {
    if (page.rung === 0 && pass.sample < 1) page.sample = pass.sample;
    const climbing = page.rung < rungs;
    teachRung(ledger, packOf(ledger, book, page), page, climbing ? page.rung++ : rungs - 1, climbing, pass);
    page.revised = false;
  }
}

function teachRung(ledger: Ledger, pack: Pack, page: Page, rung: number, climbing: boolean, pass: Pass): void {
  const { head, catalogue } = ledger;
  const { marks } = page;
  const rungs = rungsOf(page.windowSeconds);
  const outcomes = new Map(page.outcomes.map((outcome) => [outcome.index, outcome]));
  const stepsFor = (row: number, index: number): number => {
    if (rung === rungs - 1) return WEIGHT_STEPS;
    const maturity = pass.maturities.get(page.windowSeconds) ?? maturities(ledger, page.windowSeconds);
    pass.maturities.set(page.windowSeconds, maturity);
    // Rounding is dithered, so it adds no bias.
    return Math.floor(WEIGHT_STEPS * maturity(row, rung) + lot(pack, ~index));
  };
  let details: Detail[] | undefined;
  const observations: Observation[] = [];
  pass.work += workOf(page, pack);

  for (const line of linesOf(pack)) {
    let decision: PastDecision | undefined;
    for (let index = line.first; index < line.first + line.arms.length; index++) {
      if ((marks[index] & (EXPOSED | SKIPPED)) !== EXPOSED) continue;
      if (!(marks[index] & LEARNED)) {
        const skip = lot(pack, line.first) > (page.sample ?? 1);
        marks[index] |= skip ? SKIPPED : LEARNED;
        if (skip) {
          head.pipeline.skipped++;
          continue;
        }
        head.learned++;
      }
      const entry = entryAt(ledger, { pack, line, index });
      if (!entry) continue;

      const outcome = outcomes.get(index);
      const excess = excessAt(pack, line, outcome, rung);
      if (climbing && rungs > 1) noteGain(ledger, entry.row, rung, excess - excessAt(pack, line, outcome, rung - 1));
      const [hadSteps, hadExcess] = [marks[index] & WEIGHT_BITS, outcome?.taught ?? 0];
      const steps = Math.max(hadSteps, stepsFor(entry.row, index));
      if (steps === hadSteps && excess === hadExcess) continue;
      marks[index] += steps - hadSteps;
      if (outcome) outcome.taught = excess;

      details ??= readDetails(pack);
      const detail = details[line.position];
      if (!detail) continue;
      decision ??= pastDecision(pack, line, detail);
      const weight = (steps - hadSteps) / WEIGHT_STEPS;
      const reward = weight * pack.defaultReward + excess - hadExcess;
      const observation = observe(catalogue, decision, index - line.first, {
        weight,
        reward,
        taught: (hadSteps / WEIGHT_STEPS) * pack.defaultReward + hadExcess,
      });
      if (observation) observations.push(observation);
    }
  }
  if (observations.length > 0) pass.parts.push({ page, observations });
}
