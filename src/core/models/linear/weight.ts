import { clamp, sigmoid } from "../../maths.ts";

/**
 * A weight of a Bayesian logistic regression is two numbers that hold its data alone: a precision, and a pull, which
 * is precision × estimate. Its prior is applied on reading, so a prior that is learned later counts for past data too.
 */
export const PRECISION = 0;
export const PULL = 1;

type Weights = Float32Array | Float64Array;

/** What an observation does to the log-odds, whose belief had this `variance`: it moves by `slope` × that, and gains precision. */
export interface Update {
  variance: number;
  slope: number;
  precision: number;
}

/** Finds the posterior's mode by Newton's method. `weight` and `reward` are already divided by the dispersion. */
export function logisticUpdate(logOdds: number, variance: number, weight: number, reward: number, into: Update): void {
  let shift = 0;
  let precision = 0;
  let stride = 2;
  let last = 0;
  for (let round = 0; round < 30; round++) {
    const rate = sigmoid(logOdds + shift);
    precision = weight * rate * (1 - rate);
    const newton = (variance * (reward - weight * rate) - shift) / (1 + variance * precision);
    // Where the sigmoid is flat a full step overshoots, so steps are capped, and halved on turning back.
    if (newton * last < 0) stride /= 2;
    last = clamp(newton, -stride, stride);
    shift += last;
    // A correction has no weight to hold it back, so it gets one step.
    if (Math.abs(last) < 0.2 || weight === 0) break;
  }
  into.variance = variance;
  into.slope = shift / variance;
  // A correction raises the rate of past observations, and with it what they are known to have told.
  into.precision = weight === 0 ? Math.max(0, reward * (1 - 2 * sigmoid(logOdds))) : precision;
}

/**
 * Gives a weight whose input was `x` its part of an update: the less sure it is, the larger the part.
 * Only the `telling` share of the observation counts.
 */
export function move(weights: Weights, at: number, x: number, prior: number, update: Update, telling = 1): void {
  const variance = 1 / (prior + weights[at + PRECISION]);
  const mean = variance * (weights[at + PULL] + telling * x * update.slope);
  const others = update.variance - x * x * variance;
  weights[at + PRECISION] += (telling * x * x * update.precision) / (1 + update.precision * Math.max(others, 0));
  weights[at + PULL] = mean * (prior + weights[at + PRECISION]);
}

/** One step of an autoregressive process that keeps this share of the weight, and settles at its prior. */
export function age(weights: Weights, at: number, prior: number, kept: number): void {
  const variance = 1 / (prior + weights[at + PRECISION]);
  const aged = 1 / (kept * kept * variance + (1 - kept * kept) / prior);
  weights[at + PULL] *= kept * variance * aged;
  weights[at + PRECISION] = Math.max(0, aged - prior);
}
