import type { Vector } from "../../features/vector.ts";
import { grown } from "../../maths.ts";
import type { Reassigned, World } from "../model.ts";
import { CONTEXT_COLUMNS } from "../sizes.ts";
import { FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT, SHARED_UNIT, UNITS } from "../units.ts";
import { FieldPriors } from "./field-priors.ts";
import { age, move, PRECISION, PULL, type Update } from "./weight.ts";

export interface TastesState {
  /** For each unit, a weight for a constant and then one for each context column. Empty until it is used. */
  readonly units: Float32Array[];
  readonly priors: Float32Array[];
}

const NONE = new Float32Array(0);
const MOST_LAID_OUT = 100_000;

/** The part of a regression that depends on the context. Each field's weights have a prior of their own. */
export class Tastes {
  /** What each unit adds to the log-odds in this context, and the variance of that. Valid after `score`. */
  readonly means = new Float64Array(UNITS);
  readonly variances = new Float64Array(UNITS);
  readonly #state: TastesState;
  readonly #world: World;
  readonly #priors: FieldPriors;
  /** The context, after a constant: where each weight is in a unit, where its prior is, and its value. */
  readonly #places = new Int32Array(512);
  readonly #groups = new Int32Array(512);
  readonly #values = new Float64Array(512).fill(1);
  #size = 1;
  #request = 1;
  /** For `scoreSeats`: how many units the layout is for, or 0 once any weight has changed. */
  #laidUnits = 0;
  #laid = new Float64Array(0);
  readonly #isLaid = new Uint8Array(CONTEXT_COLUMNS + 1);
  readonly #scoredIn = new Float64Array(UNITS);

  constructor(state: TastesState, world: World) {
    this.#state = state;
    this.#world = world;
    this.#priors = new FieldPriors(state.priors, world);
  }

  setContext({ columns, values }: Vector): void {
    const known = this.#world.contextDictionary.columns;
    for (let i = 0; i < columns.length; i++) {
      this.#places[i + 1] = 2 * columns[i] + 2;
      this.#groups[i + 1] = known[columns[i]].group + 1;
      this.#values[i + 1] = values[i];
    }
    this.#size = columns.length + 1;
    this.#request++;
  }

  /** Adds to `belief`, a log-odds and its variance, what the context says of an arm with this seat and these features. */
  addTo(belief: Float64Array, seat: number, { columns, values }: Vector): void {
    const { means, variances } = this;
    if (seat >= 0) {
      this.score(FIRST_SEAT_UNIT + seat);
      belief[0] += means[FIRST_SEAT_UNIT + seat];
      belief[1] += variances[FIRST_SEAT_UNIT + seat];
    }
    for (let i = 0; i < columns.length; i++) {
      const unit = FIRST_FEATURE_UNIT + columns[i];
      this.score(unit);
      belief[0] += values[i] * means[unit];
      belief[1] += values[i] * values[i] * variances[unit];
    }
  }

  score(unit: number): void {
    if (this.#scoredIn[unit] !== this.#request) this.#scoreAnew(unit);
  }

  #scoreAnew(unit: number): void {
    this.#scoredIn[unit] = this.#request;
    const { units } = this.#state;
    const weights = unit < units.length ? units[unit] : NONE;
    const prior = this.#priors.of(unit);
    const places = this.#places;
    const groups = this.#groups;
    const values = this.#values;
    let mean = 0;
    let variance = 0;
    for (let i = firstInput(unit); i < this.#size; i++) {
      const at = places[i];
      if (at + 1 < weights.length) {
        const own = 1 / (prior[groups[i]] + weights[at + PRECISION]);
        mean += values[i] * (own * weights[at + PULL]);
        variance += values[i] * values[i] * own;
      } else variance += values[i] * values[i] * (1 / prior[groups[i]]);
    }
    this.means[unit] = mean;
    this.variances[unit] = variance;
  }

  /**
   * Scores the shared unit and the first `seats` seats at once, to the same bits as `score`. Each column's weights are
   * laid side by side when first needed, which takes the divisions and the scattered reads out of later requests.
   */
  scoreSeats(seats: number): void {
    const units = FIRST_SEAT_UNIT + seats;
    const size = 2 * units * (this.#world.contextDictionary.columns.length + 1);
    if (size > MOST_LAID_OUT) return;
    if (this.#laidUnits !== units || this.#laid.length < size) this.#startLayout(units, size);
    const { means, variances } = this;
    const laid = this.#laid;
    const values = this.#values;
    for (let unit = 0; unit < units; unit++) {
      means[unit] = 0;
      variances[unit] = 0;
      this.#scoredIn[unit] = this.#request;
    }
    // Four columns at a time, which quarters the stores. Past the last, the zeros at the start of the layout are added.
    for (let i = 1; i < this.#size; i += 4) {
      const a = this.#laidAt(i);
      const b = this.#laidAt(i + 1);
      const c = this.#laidAt(i + 2);
      const d = this.#laidAt(i + 3);
      const xa = values[i];
      const xb = values[i + 1];
      const xc = values[i + 2];
      const xd = values[i + 3];
      for (let unit = 0; unit < units; unit++) {
        const at = 2 * unit;
        means[unit] = means[unit] + xa * laid[a + at] + xb * laid[b + at] + xc * laid[c + at] + xd * laid[d + at];
        variances[unit] =
          variances[unit] +
          xa * xa * laid[a + at + 1] +
          xb * xb * laid[b + at + 1] +
          xc * xc * laid[c + at + 1] +
          xd * xd * laid[d + at + 1];
      }
    }
  }

  #startLayout(units: number, size: number): void {
    this.#laidUnits = units;
    this.#isLaid.fill(0);
    this.#laid = grown(this.#laid, size).fill(0, 0, 2 * units);
  }

  /** Where the weights for the context's `input` start in the layout. */
  #laidAt(input: number): number {
    if (input >= this.#size) return 0;
    const place = this.#places[input];
    if (this.#isLaid[place >> 1] === 0) this.#layOut(place, this.#groups[input]);
    return place * this.#laidUnits;
  }

  #layOut(place: number, group: number): void {
    for (let unit = 0, at = place * this.#laidUnits; unit < this.#laidUnits; unit++, at += 2) {
      const weights = this.#state.units[unit] ?? NONE;
      const known = place + 1 < weights.length;
      const own = 1 / (this.#priors.of(unit)[group] + (known ? weights[place + PRECISION] : 0));
      this.#laid[at] = known ? own * weights[place + PULL] : 0;
      this.#laid[at + 1] = own;
    }
    this.#isLaid[place >> 1] = 1;
  }

  /** `strength` is how much of this unit the arm has. */
  learn(unit: number, strength: number, update: Update): void {
    const { units } = this.#state;
    this.#laidUnits = 0;
    while (units.length <= unit) units.push(NONE);
    units[unit] = grown(units[unit], 2 * this.#world.contextDictionary.columns.length + 2);
    const prior = this.#priors.of(unit);
    const weights = units[unit];
    for (let i = firstInput(unit); i < this.#size; i++) {
      move(weights, this.#places[i], strength * this.#values[i], prior[this.#groups[i]], update);
    }
  }

  forget({ seats, contextColumns, armColumns }: Reassigned): void {
    const { units } = this.#state;
    this.#laidUnits = 0;
    for (const seat of seats) units[FIRST_SEAT_UNIT + seat]?.fill(0);
    for (const column of armColumns) units[FIRST_FEATURE_UNIT + column]?.fill(0);
    for (const column of contextColumns) for (const unit of units) unit.fill(0, 2 * column + 2, 2 * column + 4);
  }

  /** How many weights there are. */
  size(): number {
    return this.#state.units.reduce((total, { length }) => total + length / 2, 0);
  }

  /** Lets the weights that tell arms apart wander, keeping this share of each. */
  age(kept: number): void {
    this.#eachWeight((unit, weights, at, group) => {
      if (unit !== SHARED_UNIT) age(weights, at, this.#priors.of(unit)[group], kept);
    });
  }

  /** Learns how much each field matters to each kind of unit. */
  fitPriors(): void {
    this.#priors.fit((weigh) =>
      this.#eachWeight((unit, weights, at, group) => weigh(unit, group, weights[at + PRECISION], weights[at + PULL])),
    );
  }

  #eachWeight(visit: (unit: number, weights: Float32Array, at: number, group: number) => void): void {
    const { columns } = this.#world.contextDictionary;
    this.#laidUnits = 0;
    this.#state.units.forEach((weights, unit) => {
      for (let at = 0; at + 1 < weights.length; at += 2) {
        if (weights[at + PRECISION] > 0) visit(unit, weights, at, at === 0 ? 0 : columns[at / 2 - 1].group + 1);
      }
    });
  }
}

/** The shared unit and the seats have their constants elsewhere: in the level, and in each arm's own weight. */
function firstInput(unit: number): number {
  return unit >= FIRST_FEATURE_UNIT ? 0 : 1;
}
