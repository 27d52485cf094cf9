import { clamp } from "../../maths.ts";
import type { World } from "../model.ts";
import { typicalReward } from "../rewards.ts";
import { SEATS } from "../sizes.ts";
import { type Covariance, cellAt, extend, newCovariance } from "./covariance.ts";

/** What a ridge regression assumes before it has data. Variances are in units of a reward's own. */
export interface RidgePrior {
  /** The reward that predictions shrink towards. */
  readonly base: number;
  /** 1 / λ for a weight on the context, and for a constant. */
  readonly weight: number;
  readonly constant: number;
  /** Directions in which arms' weights are expected to differ most. */
  directions: Float64Array[];
}

const MOST_RIDGE = 1000;
/** All of a model's covariances together have about this many cells. */
const CELLS = 400_000;
const [LEAST_WIDTH, MOST_WIDTH] = [32, 160];
/** Given directions, the prior variance in all the others is cut to this share. */
const FINE_SHARE = 0.02;

/** Rare clicks move by tenths of a percent, and labels by a half, so unless λ is given it follows the rewards. */
export function ridgePrior({ rewards }: World, ridge: number | undefined): RidgePrior {
  const base = typicalReward(rewards);
  const rate = Math.min(base, 0.5);
  const lambda = ridge ?? clamp(1 / (4 * rate * (1 - rate)) ** 3, 1, MOST_RIDGE);
  return { base, weight: 1 / lambda, constant: 1 / Math.sqrt(lambda), directions: [] };
}

/** How many inputs a new covariance relates to each other: fewer when there are many arms to keep one for. */
export function covarianceWidth({ catalogue, armDictionary }: World): number {
  const units = Math.min(catalogue.entries.length, SEATS) + armDictionary.columns.length + 1;
  return clamp(Math.floor(Math.sqrt((2 * CELLS) / units)), LEAST_WIDTH, MOST_WIDTH);
}

/** A covariance that has seen nothing, with `share` of the prior's variance. */
export function priorCovariance(
  { weight, constant, directions }: RidgePrior,
  width: number,
  share: number,
): Covariance {
  const fine = directions.length > 0 ? FINE_SHARE : 1;
  const covariance = newCovariance(width, share * fine * weight, share * constant);
  for (const direction of directions) {
    const span = Math.min(direction.length, width);
    const coarse = share * (1 - fine) * weight;
    extend(covariance, span);
    for (let i = 0; i < span; i++) {
      for (let j = 0; j <= i; j++) covariance.cells[cellAt(i, j)] += coarse * direction[i] * direction[j];
    }
  }
  return covariance;
}
