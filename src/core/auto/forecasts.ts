import type { Entry } from "../catalogue.ts";
import type { SharedWorld } from "../learning/world.ts";
import { clamp } from "../maths.ts";
import type { Estimates, Example, Lineup, Model } from "../models/model.ts";
import { typicalReward } from "../models/rewards.ts";

/** Predictions are moved this far towards the mean reward, so that one rash prediction cannot sink a model. */
const HEDGE = 0.03;

/** A model's log loss, scaled for rewards that are steadier than clicks, and the variance that it expected. */
interface Mark {
  loss: number;
  variance: number;
}

/** Has models predict the rewards of a batch that they have not learned yet. */
export class Forecasts {
  readonly #examples: readonly Example[];
  readonly #world: SharedWorld;
  readonly #typical: number;
  /**
   * The batch's distinct arms, the total weight and reward of each, and each example's place among them. Unlike in
   * `totalsOf`, an arm that requests passed with different features is several.
   */
  readonly #arms: Lineup;
  readonly #weights: Float64Array;
  readonly #rewards: Float64Array;
  readonly #places: number[];
  #singles: Lineup[] | undefined;
  readonly #answer: Estimates;

  constructor(examples: readonly Example[], world: SharedWorld) {
    this.#examples = examples;
    this.#world = world;
    this.#typical = typicalReward(world.rewards);
    const places = new Map<Entry, number>();
    this.#places = examples.map(({ arm }) => places.get(arm) ?? places.set(arm, places.size).size - 1);
    const arms = [...places.keys()];
    this.#arms = world.lineup(arms);
    const [weights, rewards, mean, deviation, count] = Array.from({ length: 5 }, () => new Float64Array(arms.length));
    examples.forEach(({ weight, reward }, i) => {
      weights[this.#places[i]] += weight;
      rewards[this.#places[i]] += reward;
    });
    this.#weights = weights;
    this.#rewards = rewards;
    this.#answer = {
      size: arms.length,
      arms,
      mean,
      deviation,
      count,
      horizon: 0,
      meansOnly: true,
      rewards: world.rewards,
    };
  }

  /** The loss is linear in rewards, so instalments add up, and a model that ignores context is marked on totals. */
  judge(model: Model): Mark {
    const { dispersion } = this.#world.rewards;
    const answer = this.#answer;
    const mark = { loss: 0, variance: 0 };
    if (model.setContext) {
      this.#singles ??= answer.arms.map((arm) => this.#world.lineup([arm]));
      for (let i = 0; i < this.#examples.length; i++) {
        const { context, weight, reward } = this.#examples[i];
        model.setContext(context);
        model.estimate(this.#singles[this.#places[i]], answer);
        this.#add(mark, answer.mean[0], weight, reward);
      }
    } else {
      model.estimate(this.#arms, answer);
      for (let i = 0; i < answer.size; i++) this.#add(mark, answer.mean[i], this.#weights[i], this.#rewards[i]);
    }
    return { loss: mark.loss / dispersion, variance: mark.variance * dispersion };
  }

  #add(mark: Mark, mean: number, weight: number, reward: number): void {
    const answered = clamp(mean || 0, 0, 1);
    const predicted = answered + HEDGE * (this.#typical - answered);
    if (reward !== 0) mark.loss -= reward * Math.log(predicted);
    if (reward !== weight) mark.loss -= (weight - reward) * Math.log1p(-predicted);
    mark.variance += weight * predicted * (1 - predicted);
  }
}
