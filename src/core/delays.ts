import { softmax, sum } from "./maths.ts";

/**
 * How much of an arm's reward has come by a given age, estimated before the oldest decisions have finished paying.
 *
 * Ages are the rungs of a ladder. The first rung, which holds the clicks, has a rate of its own. The later ones follow
 * an exponential delay whose mean is unknown, with a posterior over a grid. That curve reaches into ages that no decision
 * has had yet, and gives way to a rung's own counts as they grow. An arm starts from the curve of all arms, but keeps
 * some belief in every other mean, so that "no purchase yet" is not mistaken for "no purchase".
 */
const MEAN_DELAYS_SECONDS = [0.25, 0.6, 1.5, 4, 10, 24, 60].map((hours) => 3600 * hours);
/** The prior chance that an arm's delay is unlike the others'. */
const OWN_PACE = 0.3;
/** A rung's own counts outweigh the curve after about this many rewards. */
const CURVE_REWARDS = 10;
/** All arms' rate is worth this many rewards to one arm. */
const POOLED_REWARDS = 2;

/** For each rung: the choices that have reached it, and what they gained since the rung before, in typical rewards. */
export interface Arrivals {
  readonly seen: readonly number[];
  readonly gained: readonly number[];
}

interface Belief {
  /** The chance of each mean delay. */
  readonly chances: readonly number[];
  /** The expected gain of one choice at each rung. */
  readonly rates: readonly number[];
}

export class Delays {
  /** For each mean delay, each rung's share of what comes after the first. */
  readonly #shapes: number[][];
  readonly #pooled: Belief;

  constructor(agesSeconds: readonly number[], pooled: Arrivals) {
    this.#shapes = MEAN_DELAYS_SECONDS.map((mean) => {
      const parts = agesSeconds.map((age, rung) =>
        rung === 0 ? 0 : Math.exp(-agesSeconds[rung - 1] / mean) - Math.exp(-age / mean),
      );
      const whole = sum(parts);
      // The floor keeps one very late reward from ruling a short delay out.
      return parts.map((part, rung) => (rung === 0 ? 0 : Math.max(part / whole, 1e-4)));
    });
    this.#pooled = this.#believe(
      pooled,
      MEAN_DELAYS_SECONDS.map(() => 1),
      undefined,
    );
  }

  /** The part of an arm's reward that has come by a rung; 0 while no reward at all has been seen. */
  maturity(arm: Arrivals, rung: number): number {
    const { chances, rates: pooledRates } = this.#pooled;
    if (sum(pooledRates) === 0) return 0;
    const prior = chances.map((chance) => (1 - OWN_PACE) * chance + OWN_PACE / chances.length);
    const { rates } = this.#believe(arm, prior, pooledRates);
    return sum(rates.slice(0, rung + 1)) / sum(rates);
  }

  /** Gamma-Poisson updates, for each mean delay, of the total that comes after the first rung. */
  #believe({ seen, gained }: Arrivals, prior: readonly number[], pooledRates: readonly number[] | undefined): Belief {
    const pooledTail = pooledRates ? sum(pooledRates.slice(1)) : 0;
    const [priorRewards, priorChoices] = pooledTail > 0 ? [POOLED_REWARDS, POOLED_REWARDS / pooledTail] : [0, 1];
    const rewards = priorRewards + sum(gained.slice(1));
    const exposures = this.#shapes.map((shape) => priorChoices + sum(shape.map((share, rung) => share * seen[rung])));
    const scores = this.#shapes.map(
      (shape, i) =>
        Math.log(prior[i]) +
        sum(shape.map((share, rung) => (rung === 0 ? 0 : gained[rung] * Math.log(share)))) -
        rewards * Math.log(exposures[i]),
    );
    const chances = softmax(scores);

    const rates = seen.map((choices, rung) => {
      const curve =
        rung === 0
          ? pooledRates?.[0]
          : sum(chances.map((chance, i) => (chance * this.#shapes[i][rung] * rewards) / exposures[i]));
      if (!curve) return gained[rung] / Math.max(1, choices);
      const worth = rung === 0 ? POOLED_REWARDS : CURVE_REWARDS;
      return (gained[rung] + worth) / (choices + worth / curve);
    });
    return { chances, rates };
  }
}
