import { clamp } from "../../maths.ts";

/** Sums over pairs of an arm's means in successive rounds, x then y, with the sampling variance of each. */
export const PAIR_SUMS = 6;
const [PAIRS, XX, XY, YY, X_NOISE, Y_NOISE] = [0, 1, 2, 3, 4, 5];

const USUAL_ALPHA = 0.9;
const MOST_ALPHA = 0.999;
/** All arms' pairs count for this many of an arm's own. */
const BORROWED = 5;
/** Old pairs fade over about this many new ones. */
const MEMORY = 2000;

export function addPair(sums: Float64Array, at: number, x: number, y: number, xNoise: number, yNoise: number): void {
  [1, x * x, x * y, y * y, xNoise, yNoise].forEach((term, i) => {
    sums[at + i] += term - sums[at + i] / MEMORY;
  });
}

export interface Dynamics {
  alpha: number;
  /** σ². */
  shock: number;
}

/** α and σ² by least squares, less what sampling noise explains. `variance` stands in until there are pairs. */
export function fitDynamics(
  own: Float64Array,
  at: number,
  all: Float64Array,
  variance: number,
  given: Partial<Dynamics>,
): Dynamics {
  const borrowed = Math.min(1, BORROWED / (all[PAIRS] || 1));
  const sum = (term: number): number => own[at + term] + borrowed * all[term];
  const pairs = sum(PAIRS) + 1;
  const signal = Math.max(0, sum(XX) - sum(X_NOISE));
  // Where noise could explain the signal, the usual value holds.
  const doubt = (2 * sum(X_NOISE)) / Math.sqrt(pairs) + (sum(XX) + variance) / pairs;
  const alpha = given.alpha ?? clamp((sum(XY) + doubt * USUAL_ALPHA) / (signal + doubt), 0, MOST_ALPHA);
  const errors = sum(YY) - 2 * alpha * sum(XY) + alpha * alpha * sum(XX);
  const explained = sum(Y_NOISE) + alpha * alpha * sum(X_NOISE);
  return { alpha, shock: given.shock ?? (Math.max(0, errors - explained) + variance * (1 - alpha * alpha)) / pairs };
}
