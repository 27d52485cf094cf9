import { formatNumber, formatPercent } from "../core/format.ts";
import { quote } from "../core/input.ts";
import type { LoggedArm, LoggedEvent } from "../wire/event.ts";
import { type Interval, Moments, Ratio } from "./ratio.ts";
import type { RewardModel } from "./reward-model.ts";
import type { Target } from "./targets.ts";

export interface Figure {
  /** Mean reward per choice. Null, like the interval, if the log holds no choice that this policy would make. */
  readonly estimate: number | null;
  /** 95%. */
  readonly interval: Interval | null;
}

/** The estimate and interval at the top level are the self-normalised ones. */
export interface Appraisal extends Figure {
  readonly policy: string;
  /** How many decisions of its own would tell as much about this policy as the whole log does. */
  readonly effectiveSampleSize: number;
  /** Whether the log says enough to rank it. If not, `reason` says why. */
  readonly supported: boolean;
  readonly reason?: string;
  readonly estimators: Record<"inversePropensity" | "selfNormalised" | "doublyRobust", Figure>;
  /** Near 1 if the probabilities are right and the log covers the policy. */
  readonly meanWeight: number;
}

/** Below this, the intervals' normal approximation cannot be trusted. */
const LEAST_EFFECTIVE = 30;
/** The mean weight must be off by this much, and by this many standard errors, to count against a log. */
const WEIGHT_TOLERANCE = 0.02;
const Z_WEIGHT = 3.5;
const NO_FIGURE = { estimate: null, interval: null };

/** One policy's running estimates. */
export class Candidate {
  readonly label: string;
  readonly target: Target;
  readonly selfNormalised = new Ratio();
  /** The open decision's sums of weighted rewards, and of weights. */
  earned = 0;
  weight = 0;
  /** Choices in which it had a say of its own. */
  asked = 0;
  #robust = 0;
  /** The importance weight of the slate so far. */
  #carried = 1;
  readonly #inverse = new Ratio();
  readonly #doublyRobust = new Ratio();
  readonly #weights = new Ratio();
  readonly #rewards = new Moments();
  #squaredWeights = 0;

  constructor(label: string, target: Target) {
    this.label = label;
    this.target = target;
  }

  /** `continues` says that earlier slots of this slate narrowed the choice, so their weights carry over. */
  add(event: LoggedEvent, arms: readonly LoggedArm[] | undefined, model: RewardModel, continues: boolean): void {
    const { arm, reward, probability, weight: standsFor = 1 } = event;
    const choice = this.target.choose(event, arms);
    let ratio = 1;
    let robust = reward;
    if (choice) {
      this.asked++;
      ratio = robust = 0;
      for (let i = 0; i < choice.arms.length; i++) {
        const [{ id }, chance] = [choice.arms[i], choice.chances[i]];
        if (chance === 0) continue;
        const predicted = model.predict(id);
        robust += chance * predicted;
        if (id !== arm) continue;
        ratio = chance / probability;
        robust += ratio * (reward - predicted);
      }
    }
    const before = continues ? this.#carried : 1;
    this.#carried = before * ratio;
    const weight = standsFor * this.#carried;
    this.#robust += standsFor * before * robust;
    if (weight === 0) return;
    this.earned += weight * reward;
    this.weight += weight;
    this.#squaredWeights += weight ** 2;
    this.#rewards.add(reward, weight);
  }

  /** Ends a decision of `size` choices. They go in as one term, because one visitor's rewards move together. */
  close(size: number): void {
    this.selfNormalised.add(this.earned, this.weight);
    this.#inverse.add(this.earned, size);
    this.#doublyRobust.add(this.#robust, size);
    this.#weights.add(this.weight, size);
    this.earned = this.weight = this.#robust = 0;
  }

  /** Its intervals may reach past the range of rewards; see `withinRange`. */
  appraise([least, most]: Interval): Appraisal {
    const { effective } = this.selfNormalised;
    const meanWeight = this.#weights.value;
    const facts = { effectiveSampleSize: effective, meanWeight };
    if (effective === 0 || (this.target.only !== undefined && this.asked === 0)) {
      const what =
        this.target.only === undefined ? "makes a choice that it would make" : `shows ${quote(this.target.only)}`;
      const estimators = { inversePropensity: NO_FIGURE, selfNormalised: NO_FIGURE, doublyRobust: NO_FIGURE };
      const reason = `the log never ${what}`;
      return {
        policy: this.label,
        ...NO_FIGURE,
        supported: false,
        reason,
        effectiveSampleSize: 0,
        meanWeight: 0,
        estimators,
      };
    }

    const { mean, slope, variance, weight } = this.#rewards;
    const choices = weight ** 2 / this.#squaredWeights;
    // A few rewards, or identical ones, say nothing of the spread, so the next may lie at either end of the range.
    const blind = effective < LEAST_EFFECTIVE || variance === 0;
    // A sample understates a long tail, such as that of order values, so there the end of the range is assumed.
    const tail = slope ** 2 > variance ? (slope > 0 ? most : least) - mean : slope;
    const slopes = (blind ? [least - mean, most - mean] : [tail]).map((each) => each / choices);
    const [lowWeight, highWeight] = this.#weights.interval([], Z_WEIGHT);
    const uncovered = highWeight < 1 - WEIGHT_TOLERANCE;
    const figure = (ratio: Ratio): Figure => {
      const [low, high] = ratio.interval(slopes);
      // What the log does not cover may have earned anything.
      const unknown = uncovered ? 1 - meanWeight : 0;
      return {
        estimate: ratio.value,
        interval: [low + unknown * Math.min(0, least - mean), high + unknown * Math.max(0, most - mean)],
      };
    };
    const estimators = {
      inversePropensity: figure(this.#inverse),
      selfNormalised: figure(this.selfNormalised),
      doublyRobust: figure(this.#doublyRobust),
    };

    let reason: string | undefined;
    if (effective < LEAST_EFFECTIVE) {
      reason = `the log is worth only ${formatNumber(Math.floor(10 * effective) / 10)} of its decisions, and ${LEAST_EFFECTIVE} are needed; log more traffic, or explore more`;
    } else if (uncovered) {
      reason = `the log covers only ${formatPercent(meanWeight)} of what it would do; the rest had almost no chance of being shown, or the probabilities are too high`;
    } else if (lowWeight > 1 + WEIGHT_TOLERANCE) {
      reason = `its choices were shown ${meanWeight.toFixed(2)} times as often as the probabilities say; they are too low, or rows are missing`;
    }
    return {
      policy: this.label,
      ...estimators.selfNormalised,
      supported: reason === undefined,
      reason,
      ...facts,
      estimators,
    };
  }
}

/** Trims intervals for showing. Differences must be taken first: a trimmed interval looks surer than it is. */
export function withinRange(appraisal: Appraisal, [least, most]: Interval): Appraisal {
  const trim = ({ estimate, interval }: Figure): Figure =>
    estimate === null || !interval
      ? NO_FIGURE
      : {
          estimate,
          interval: [Math.max(interval[0], Math.min(least, estimate)), Math.min(interval[1], Math.max(most, estimate))],
        };
  const { inversePropensity, selfNormalised, doublyRobust } = appraisal.estimators;
  const estimators = {
    inversePropensity: trim(inversePropensity),
    selfNormalised: trim(selfNormalised),
    doublyRobust: trim(doublyRobust),
  };
  return { ...appraisal, ...estimators.selfNormalised, estimators };
}
