import { clamp, logGamma, softmax } from "../../maths.ts";

/** An arm's rewards and the rest of its observations, each divided by its dispersion so that they count as clicks. */
export interface Score {
  readonly wins: number;
  readonly losses: number;
}

/** How far arms may lie from their family's rate: variances of their log-odds, and how likely each is at first. */
const SPREADS = [0.003, 0.01, 0.03, 0.08, 0.2, 0.5, 1.2, 2.5, 6];
const SPREAD_BELIEF = [0.01, 0.04, 0.13, 0.24, 0.25, 0.16, 0.09, 0.06, 0.02];
export const USUAL_SPREAD = 0.2;

/** A prior around `rate` whose log-odds have this variance is worth this many observations. */
export function strengthOf(rate: number, spread: number): number {
  return 1 / (spread * rate * (1 - rate));
}

export function withinRates(rate: number): number {
  return clamp(rate, 1e-12, 1 - 1e-12);
}

/**
 * The rate that a family's arms scatter around. However often one arm was shown, it is only one sample of that.
 * `guess` is the rate expected beforehand, give or take `guessSpread`.
 */
export function familyRate(family: readonly Score[], spread: number, guess: number, guessSpread: number): number {
  let rate = guess;
  for (let round = 0; round < 2; round++) {
    const strength = strengthOf(rate, spread);
    let count = strengthOf(rate, guessSpread);
    let total = count * guess;
    for (const { wins, losses } of family) {
      const share = strength / (strength + wins + losses);
      count += share * (wins + losses);
      total += share * wins;
    }
    rate = withinRates(total / count);
  }
  return rate;
}

/** ln Γ(x + step) − ln Γ(x), also where x is so large that the two would cancel. */
function logRise(x: number, step: number): number {
  return x > 1e7
    ? (x - 0.5) * Math.log1p(step / x) + step * (Math.log(x + step) - 1)
    : logGamma(x + step) - logGamma(x);
}

/** The beta-binomial log-likelihood of a family around `rate`. */
export function logLikelihood(family: readonly Score[], rate: number, spread: number): number {
  const strength = strengthOf(rate, spread);
  let total = 0;
  for (const { wins, losses } of family) {
    total += logRise(strength * rate, wins) + logRise(strength * (1 - rate), losses) - logRise(strength, wins + losses);
  }
  return total;
}

/** How much arms differ within their families, by empirical Bayes. */
export function fitSpread(families: readonly (readonly Score[])[], guess: number, guessSpread: number): number {
  const chances = softmax(
    SPREADS.map((spread, i) => {
      let total = Math.log(SPREAD_BELIEF[i]);
      for (const family of families) {
        const rate = familyRate(family, spread, guess, guessSpread);
        const strength = strengthOf(rate, spread);
        // The family's rate was fitted too. Paying for that keeps small families from looking more alike than they are.
        let informed = 0;
        for (const { wins, losses } of family) informed += (wins + losses) / (strength + wins + losses);
        total += logLikelihood(family, rate, spread) - 0.5 * Math.log(1 + (informed * guessSpread) / spread);
      }
      return total;
    }),
  );
  return chances.reduce((deviation, chance, i) => deviation + chance * Math.sqrt(SPREADS[i]), 0) ** 2;
}

/** At most `most` of `items`, evenly spaced. */
export function spacedSample<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);
}
