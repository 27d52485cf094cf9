import type { Entry } from "../core/catalogue.ts";
import { clamp, sum } from "../core/maths.ts";
import type { Noise } from "../ledger/counts/noise.ts";
import { CELL, type Panel } from "../ledger/counts/panel.ts";

/** For each arm, its mean on the noise's scale had it been shown to everyone all along, and how many clean trials that is worth. */
export interface Fit {
  readonly means: Float64Array;
  readonly trials: Float64Array;
}

const MOST_SWEEPS = 500;
const MOST_STEPS = 4e6;
const SETTLED = 1e-6;

/** Each period's effective number of choices (Kish) and of rewards, by arm. */
function effective(panel: Panel, entries: readonly Entry[], { floor, span }: Noise): Fit[] {
  return panel.periods.map(({ cells }) => {
    const period = { means: new Float64Array(entries.length), trials: new Float64Array(entries.length) };
    entries.forEach(({ row, since }, arm) => {
      const weight = cells[row * CELL];
      if (since > panel.version || !(weight > 0)) return;
      period.trials[arm] = weight ** 2 / cells[row * CELL + 1];
      period.means[arm] = Math.max(0, (cells[row * CELL + 2] / weight - floor) / span);
    });
    return period;
  });
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Fits mean = the arm's quality × the period's level, by iterative proportional fitting. */
export function fitPanel(panel: Panel, entries: readonly Entry[], noise: Noise): Fit {
  const periods = effective(panel, entries, noise);
  const size = entries.length;
  const periodRewards = periods.map(({ means, trials }) => dot(means, trials));
  const armRewards = new Float64Array(size);
  for (const { means, trials } of periods)
    for (let arm = 0; arm < size; arm++) armRewards[arm] += means[arm] * trials[arm];

  const [quality, exposure] = [new Float64Array(size), new Float64Array(size)];
  let levels = periods.map(() => 1);
  const sweeps = clamp(MOST_STEPS / (size * periods.length), 10, MOST_SWEEPS);
  for (let sweep = 0, moved = Infinity; sweep < sweeps && moved > SETTLED; sweep++) {
    exposure.fill(0);
    periods.forEach(({ trials }, t) => {
      for (let arm = 0; arm < size; arm++) exposure[arm] += levels[t] * trials[arm];
    });
    for (let arm = 0; arm < size; arm++) quality[arm] = exposure[arm] > 0 ? armRewards[arm] / exposure[arm] : 0;
    // Half a reward on each side keeps a period without rewards from having a level of 0.
    const next = periods.map(({ trials }, t) => (periodRewards[t] + 0.5) / (dot(quality, trials) + 0.5));
    moved = Math.max(...next.map((level, t) => Math.abs(level - levels[t])));
    levels = next;
  }

  const usual = sum(panel.periods.map(({ choices }, t) => choices * levels[t])) / panel.choices || 1;
  const sizes = periods.map(({ trials }) => sum(trials));
  const whole = sum(sizes.map((trials, t) => trials * levels[t]));
  const trials = exposure.map((own, arm) => {
    // Choices tell arms apart only in periods that they shared, so one that had a period to itself gets no credit for it.
    let shared = 0;
    periods.forEach(({ trials }, t) => {
      if (trials[arm] > 0) shared += levels[t] * trials[arm] * (1 - trials[arm] / sizes[t]);
    });
    const others = 1 - own / whole;
    return (others > SETTLED ? Math.min(own, shared / others) : own) / usual / noise.dispersion;
  });
  return { means: quality.map((value) => Math.min(1, value * usual)), trials };
}
