import type { Vector } from "../../features/vector.ts";
import { clamp } from "../../maths.ts";
import type { Past, World } from "../model.ts";
import { missesKept, typicalReward } from "../rewards.ts";
import { CONTEXT_COLUMNS, SEATS } from "../sizes.ts";

export const MOST_EXAMPLES = 8000;
const MOST_FEATURES = 128;

/** The latest examples of arms that have seats, laid out for growing trees. */
export class Sample {
  size = 0;
  /** One feature after another, each with `room` for all examples. */
  readonly matrix: Float32Array;
  readonly room: number;
  /** The context column of each feature. */
  readonly columns: readonly number[];
  /** Each example's arm, numbered from 0 to `outputs`, and the seat of each such number. */
  readonly arms: Int32Array;
  readonly seats: readonly number[];
  readonly outputs: number;
  readonly weights: Float32Array;
  readonly rewards: Float32Array;
  readonly meanReward: number;
  /** The share of examples without a reward that one tree uses. Their weights make up for the rest. */
  readonly misses: number;
  /** How many observations a node's parent is worth to it. */
  readonly shrinkage: number;
  /** Whether exactly one arm is right for each context. */
  readonly exclusive: boolean;

  constructor(past: Past, world: World, exclusive: boolean) {
    const { contextDictionary: dictionary, rewards } = world;
    const room = Math.min(past.length, MOST_EXAMPLES);
    this.room = room;
    this.columns = [...dictionary.columns.keys()]
      .sort((a, b) => dictionary.count(b) - dictionary.count(a))
      .slice(0, MOST_FEATURES);
    this.seats = world.seatsTaken();
    this.outputs = this.seats.length;
    this.matrix = new Float32Array(Math.max(1, this.columns.length) * room);
    this.arms = new Int32Array(room);
    this.weights = new Float32Array(room);
    this.rewards = new Float32Array(room);
    this.exclusive = exclusive;
    this.meanReward = typicalReward(rewards);
    this.misses = missesKept(rewards, exclusive);
    // The rarer rewards are, the more examples a leaf needs before it says anything.
    this.shrinkage = exclusive ? 1 : clamp((2 * rewards.dispersion * (1 - this.meanReward)) / this.meanReward, 2, 500);
    this.#fill(past, world, placesOf(this.columns, CONTEXT_COLUMNS), placesOf(this.seats, SEATS));
  }

  #fill(past: Past, world: World, featureOf: Int32Array, outputOf: Int32Array): void {
    for (let index = past.length - this.room; index < past.length; index++) {
      const { context, arm, weight, reward } = past.peek(index);
      const seat = world.seatOf(arm);
      if (seat < 0) continue;
      this.#setContext(context, featureOf);
      this.arms[this.size] = outputOf[seat];
      this.weights[this.size] = reward === 0 ? weight / this.misses : weight;
      this.rewards[this.size++] = reward;
    }
  }

  #setContext({ columns, values }: Vector, featureOf: Int32Array): void {
    for (let i = 0; i < columns.length; i++) {
      const feature = featureOf[columns[i]];
      if (feature >= 0) this.matrix[feature * this.room + this.size] = values[i];
    }
  }
}

/** For each number below `limit`, its place in `list`, or -1. */
function placesOf(list: readonly number[], limit: number): Int32Array {
  const places = new Int32Array(limit).fill(-1);
  for (const [place, number] of list.entries()) places[number] = place;
  return places;
}
