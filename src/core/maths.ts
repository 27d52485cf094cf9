export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Log-odds beyond this are cut off, so that no rate is ever exactly 0 or 1. */
const LOG_ODDS_LIMIT = 30;

const STEPS = 64;
const EXPONENTIALS = new Float64Array(2 * LOG_ODDS_LIMIT * STEPS + 1).map((_, i) =>
  Math.exp(LOG_ODDS_LIMIT - i / STEPS),
);

/** It runs for every arm of every decision. A table and a short series are as exact as Math.exp, in a third of the time. */
export function sigmoid(logOdds: number): number {
  const bounded = clamp(logOdds, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT);
  const step = ((bounded + LOG_ODDS_LIMIT) * STEPS + 0.5) | 0;
  const x = step / STEPS - LOG_ODDS_LIMIT - bounded;
  const series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))));
  return 1 / (1 + EXPONENTIALS[step] * series);
}

export function logit(rate: number): number {
  return clamp(Math.log(rate / (1 - rate)), -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT);
}

/** The log-odds that a standard normal draw is below `z` (Page's cubic; the chance is right to 0.0002). */
export function normalLogOdds(z: number): number {
  return z * (1.5976 + 0.070566 * z * z);
}

/** ln Γ(x) for x > 0, by Stirling's series after shifting x above 7. */
export function logGamma(x: number): number {
  let product = 1;
  let at = x;
  while (at < 7) product *= at++;
  const series = (1 / 12 - (1 / 360 - 1 / (1260 * at * at)) / (at * at)) / at;
  return (at - 0.5) * Math.log(at) - at + 0.9189385332046727 + series - Math.log(product);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Shares in proportion to the exponentials of `logWeights`. */
export function softmax(logWeights: readonly number[]): number[] {
  const top = Math.max(...logWeights);
  const weights = logWeights.map((logWeight) => Math.exp(logWeight - top));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Scales the first `size` of `weights` to add up to 1. */
export function normalise(weights: Float64Array, size: number): void {
  let total = 0;
  for (let i = 0; i < size; i++) total += weights[i];
  const scale = 1 / total;
  for (let i = 0; i < size; i++) weights[i] *= scale;
}

/** `array` itself if it has `length` places, or else a longer copy padded with zeros. */
export function grown<Numbers extends Float64Array | Float32Array | Int32Array | Uint16Array>(
  array: Numbers,
  length: number,
): Numbers {
  if (array.length >= length) return array;
  const longer = new (array.constructor as new (length: number) => Numbers)(
    Math.max(length, (array.length * 1.125) | 0),
  );
  longer.set(array);
  return longer;
}
