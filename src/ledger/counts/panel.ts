/**
 * Arms' rewards in a form that traffic shifts do not distort. A bandit shows an arm at some times and to some visitors
 * more than others, so its plain average mixes its quality with the season and the audience.
 *
 * - Time is cut into periods, and arms are compared only within a period (see fit.ts).
 * - Within a period, a choice is weighted by the inverse of its probability, so every arm stands for the same visitors.
 *
 * Weighting alone would do, but a losing arm's few late choices would then drown its many early ones.
 */
import type { Catalogue } from "../../core/catalogue.ts";
import { grown } from "../../core/maths.ts";
import type { Observation } from "../../core/observation.ts";
import { touch } from "../../core/touched.ts";

export interface Period {
  choices: number;
  /** For each row of the catalogue: the sums of weights, of their squares, and of weighted rewards. */
  cells: Float64Array;
}

export interface Panel {
  /** The catalogue's version that the rows belong to. */
  version: number;
  choices: number;
  /** Oldest first. */
  readonly periods: Period[];
}

export const CELL = 3;
const SHORTEST_PERIOD = 200;
/** A period ends when it holds this part of all choices, so periods are short while traffic still moves quickly. */
const PERIOD_SHARE = 0.2;

export function freshPanel({ version }: Catalogue): Panel {
  return { version, choices: 0, periods: [{ choices: 0, cells: new Float64Array(0) }] };
}

/** Starts a period. Past `most`, the two smallest neighbours become one. */
function openPeriod({ periods }: Panel, most: number): void {
  while (periods.length >= most) {
    const sizes = periods.slice(1).map(({ choices }, i) => choices + periods[i].choices);
    const at = sizes.indexOf(Math.min(...sizes));
    const [earlier, [later]] = [periods[at], periods.splice(at + 1, 1)];
    earlier.choices += later.choices;
    earlier.cells = touch(grown(earlier.cells, later.cells.length));
    for (let i = 0; i < later.cells.length; i++) earlier.cells[i] += later.cells[i];
  }
  periods.push({ choices: 0, cells: new Float64Array(0) });
}

/** Clears the rows that new arms have taken over. They start a period, so that they meet only their contemporaries. */
export function follow(panel: Panel, catalogue: Catalogue, mostPeriods: number): void {
  if (panel.version === catalogue.version) return;
  const added = catalogue.addedSince(panel.version);
  panel.version = catalogue.version;
  for (const { cells } of panel.periods)
    for (const { row } of added) touch(cells, row * CELL, CELL).fill(0, row * CELL, (row + 1) * CELL);
  if (added.length > 0 && (panel.periods.at(-1)?.choices ?? 0) >= SHORTEST_PERIOD / 4) openPeriod(panel, mostPeriods);
}

/** The fewest latest periods that hold this share of the choices. */
export function latestPart({ version, choices: all, periods }: Panel, share: number): Panel {
  let [from, choices] = [periods.length, 0];
  while (from > 0 && choices < share * all) choices += periods[--from].choices;
  return { version, choices, periods: periods.slice(from) };
}

export function addToPanel(panel: Panel, observation: Observation, rows: number, mostPeriods: number): void {
  const { chosen, probability, weight, reward } = observation;
  const { periods } = panel;
  if (periods[periods.length - 1].choices >= Math.max(SHORTEST_PERIOD, 2 * rows, PERIOD_SHARE * panel.choices)) {
    openPeriod(panel, mostPeriods);
  }
  const period = periods[periods.length - 1];
  const at = chosen.row * CELL;
  period.cells = touch(grown(period.cells, rows * CELL), at, CELL);
  period.cells[at] += weight / probability;
  period.cells[at + 1] += weight / probability ** 2;
  period.cells[at + 2] += reward / probability;
  period.choices += weight;
  panel.choices += weight;
}
