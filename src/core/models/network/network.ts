import type { Vector } from "../../features/vector.ts";
import { clamp, grown, logit, sigmoid } from "../../maths.ts";
import type { Random } from "../../random.ts";
import type { ArmTable } from "../arm-table.ts";
import { HOPE } from "../forest/tree.ts";
import type { Estimates, Example, Lesson, Lineup, Model, ModelRecipe, Past, Reassigned, World } from "../model.ts";
import { missesKept, stepGain, typicalReward } from "../rewards.ts";
import { SEATS } from "../sizes.ts";
import { addSupport, deviationOf, newSupport } from "../support.ts";
import { growLayers, HIDDEN, type Layers, Pass, ROW } from "./layers.ts";

/** Where arms are not exclusive, rewards are noisier and each says less, so steps are smaller. */
const EXCLUSIVE_RATE = 0.05;
const SEPARATE_RATE = 0.02;
const WEIGHT_DECAY = 0.001;
/** One step moves an output's log-odds by at most about this. */
const LONGEST_STEP = 4;
/** Examples gone over for each new one, at first and in the long run, and at most in one batch. */
const EARLY_REPLAYS = 30;
const LATE_REPLAYS = 4;
const MOST_REPLAYS = 12_000;
/** Smaller errors are learned only now and then, and count for more when they are. */
const SMALL_ERROR = 0.05;
/** The steps that the deciding weights average over. */
const AVERAGED_STEPS = 2000;

/** The output rows: one that all arms share, and one for each seat and each arm column, interleaved. */
const SHARED_ROW = 0;
const seatRow = (seat: number): number => 1 + 2 * seat;
const featureRow = (column: number): number => 2 + 2 * column;

interface NetworkState {
  /** A running average of `learning`, which is steadier. */
  readonly deciding: Layers;
  readonly learning?: Layers;
  /** The log-odds of the first batch. */
  base: number;
  seen: number;
  /** The seats that were taken when it last learned. */
  rivals: number[];
  readonly support: ArmTable;
}

/**
 * One hidden layer over the context, trained by gradient descent on examples replayed from the past. If `exclusive`,
 * the arms' rates add up to 1, so that each reward teaches them all.
 */
export function networkModel(exclusive: boolean): ModelRecipe<NetworkState> {
  const empty = (): Layers => ({ input: new Float32Array(0), output: new Float32Array(0) });
  return {
    key: `network ${exclusive}`,
    costly: true,
    start: () => ({ deciding: empty(), learning: empty(), base: 0, seen: 0, rivals: [], support: newSupport() }),
    open: (state, world) => new Network(state, world, exclusive),
    publish: (state) => ({ ...state, learning: undefined }),
  };
}

class Network implements Model {
  readonly #state: NetworkState;
  readonly #world: World;
  readonly #exclusive: boolean;
  readonly #learningRate: number;
  readonly #pass = new Pass();
  /** If exclusive, each seat's rate. */
  readonly #rates = new Float64Array(SEATS);

  constructor(state: NetworkState, world: World, exclusive: boolean) {
    this.#state = state;
    this.#world = world;
    this.#exclusive = exclusive;
    this.#learningRate = exclusive ? EXCLUSIVE_RATE : SEPARATE_RATE;
  }

  setContext(context: Vector): void {
    this.#forward(this.#state.deciding, context);
  }

  estimate({ arms, seats, features }: Lineup, { mean, deviation }: Estimates): void {
    const { deciding, support, base } = this.#state;
    const shared = base + this.#pass.output(deciding, SHARED_ROW);
    for (let i = 0; i < arms.length; i++) {
      mean[i] = this.#rate(deciding, shared, seats[i], features[i]);
      deviation[i] = deviationOf(support, arms[i], mean[i], this.#world.rewards);
    }
  }

  learn(examples: readonly Example[], { past, random, effort }: Lesson): void {
    const state = this.#state;
    const layers = state.learning as Layers;
    const { contextDictionary, armDictionary, rewards } = this.#world;
    if (state.seen === 0) state.base = logit(typicalReward(rewards));
    state.rivals = this.#world.seatsTaken();
    const rows = Math.max(seatRow(Math.max(0, ...state.rivals)), featureRow(armDictionary.columns.length - 1)) + 1;
    growLayers(layers, contextDictionary.columns.length, rows, random);
    addSupport(state.support, examples);

    const replays = LATE_REPLAYS + (EARLY_REPLAYS - LATE_REPLAYS) / (1 + state.seen / 3000);
    const steps = Math.min(MOST_REPLAYS, Math.ceil(effort * replays * examples.length));
    if (past.length > 0) this.#replay(layers, past, steps, stepGain(rewards), random);
    const averaged = Math.min(AVERAGED_STEPS, 2 * state.seen);
    this.#settle(layers, Math.exp(-WEIGHT_DECAY * this.#learningRate * steps), 1 - Math.exp(-steps / averaged));
    state.seen += examples.length;
  }

  forget({ seats, contextColumns, armColumns }: Reassigned): void {
    const rows = [...seats.map(seatRow), ...armColumns.map(featureRow)];
    for (const { input, output } of [this.#state.deciding, this.#state.learning as Layers]) {
      for (const column of contextColumns) input.fill(0, (column + 1) * HIDDEN, (column + 2) * HIDDEN);
      for (const row of rows) output.fill(0, row * ROW, (row + 1) * ROW);
    }
  }

  /** Recent examples come up more often, so that each is learned soon and old tastes fade. */
  #replay(layers: Layers, past: Past, steps: number, gain: number, random: Random): void {
    const misses = missesKept(this.#world.rewards, this.#exclusive);
    for (let step = 0; step < steps; step++) {
      const uniform = random.uniform();
      const age = Math.floor(past.length * (step % 4 === 0 ? (uniform * uniform) ** 2 : uniform));
      const example = past.peek(past.length - 1 - age);
      const kept = example.reward === 0 ? misses : 1;
      const luck = random.uniform() / kept;
      if (luck < 1) this.#train(layers, example, gain, luck, kept);
    }
  }

  /** Decays the weights to `kept`, and moves the deciding ones this `share` of the way to them. */
  #settle(layers: Layers, kept: number, share: number): void {
    for (const name of ["input", "output"] as const) {
      const weights = layers[name];
      const average = grown(this.#state.deciding[name], weights.length);
      for (let i = 0; i < weights.length; i++) {
        weights[i] *= kept;
        average[i] += share * (weights[i] - average[i]);
      }
      this.#state.deciding[name] = average;
    }
  }

  #forward(layers: Layers, context: Vector): void {
    this.#pass.forward(layers, context);
    if (!this.#exclusive) return;
    const rates = this.#rates;
    const { rivals } = this.#state;
    let total = 0;
    for (const seat of rivals) {
      rates[seat] = Math.exp(clamp(this.#pass.output(layers, seatRow(seat)), -100, 100));
      total += rates[seat];
    }
    for (const seat of rivals) rates[seat] /= total;
  }

  #rate(layers: Layers, shared: number, seat: number, { columns, values }: Vector): number {
    const { rivals } = this.#state;
    if (this.#exclusive) return seat >= 0 && rivals.length > 0 ? this.#rates[seat] : 1 / (2 + rivals.length);
    let logOdds = shared + (seat >= 0 ? this.#pass.output(layers, seatRow(seat)) : 0);
    for (let i = 0; i < columns.length; i++) logOdds += values[i] * this.#pass.output(layers, featureRow(columns[i]));
    return sigmoid(logOdds);
  }

  #train(
    layers: Layers,
    { context, arm, armFeatures, weight, reward }: Example,
    gain: number,
    luck: number,
    kept: number,
  ): void {
    const pass = this.#pass;
    const seat = this.#world.seatOf(arm);
    if (this.#exclusive && seat < 0) return;
    this.#forward(layers, context);
    const predicted = this.#rate(layers, this.#state.base + pass.output(layers, SHARED_ROW), seat, armFeatures);
    const error = clamp(gain * (reward - weight * predicted), -2, 2);
    if (Math.abs(error) < luck * SMALL_ERROR) return;
    const rate = Math.min(this.#learningRate, LONGEST_STEP / pass.energy());
    const step = (rate / kept) * Math.sign(error) * Math.max(Math.abs(error), SMALL_ERROR);
    if (seat >= 0) pass.raise(layers, seatRow(seat), step);
    if (this.#exclusive) this.#lowerRivals(layers, seat, step);
    else {
      pass.raise(layers, SHARED_ROW, step / 4);
      const { columns, values } = armFeatures;
      for (let i = 0; i < columns.length; i++)
        pass.raise(layers, featureRow(columns[i]), (step * values[i]) / columns.length);
    }
    pass.backward(layers, context);
  }

  /** What one arm gains, the others lose in proportion to their rates. */
  #lowerRivals(layers: Layers, seat: number, step: number): void {
    const hope = step < 0 ? HOPE : 0;
    let rest = 0;
    for (const rival of this.#state.rivals) if (rival !== seat) rest += this.#rates[rival] + hope;
    for (const rival of this.#state.rivals) {
      const share = (this.#rates[rival] + hope) / rest;
      if (rival !== seat && share > 0.003) this.#pass.raise(layers, seatRow(rival), -step * share);
    }
  }
}
