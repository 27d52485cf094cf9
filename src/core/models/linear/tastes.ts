import type { Vector } from "../../features/vector.ts";
import { grown } from "../../maths.ts";
import type { Reassigned, World } from "../model.ts";
import { FIRST_FEATURE_UNIT, FIRST_SEAT_UNIT, SHARED_UNIT, UNITS } from "../units.ts";
import { FieldPriors } from "./field-priors.ts";
import { addUp, Layout } from "./layout.ts";
import { move, PRECISION, PULL, type Update } from "./weight.ts";

export interface TastesState {
  /** For each unit, a weight for a constant and then one for each context column. Empty until it is used. */
  readonly units: Float32Array[];
  readonly priors: Float32Array[];
}

const NONE = new Float32Array(0);

/** The lists start with a member, so that the engine does not change their layout at the first lesson. */
export function newTastes(): TastesState {
  return { units: [NONE], priors: [NONE] };
}

/** The part of a regression that depends on the context. Each field's weights have a prior of their own. */
export class Tastes {
  /** What each unit adds to the log-odds in this context, and the variance of that. Valid after `score`. */
  readonly means = new Float64Array(UNITS);
  readonly variances = new Float64Array(UNITS);
  readonly #state: TastesState;
  readonly #world: World;
  readonly #priors: FieldPriors;
  /** The context, after a constant: where each weight's prior is, its value, and its row in a unit. */
  readonly #groups = new Int32Array(512);
  readonly #values = new Float64Array(512).fill(1);
  readonly #squares = new Float64Array(512).fill(1);
  readonly #rows = new Int32Array(512);
  #size = 1;
  #request = 1;
  readonly #layout = new Layout();
  readonly #scoredIn = new Float64Array(UNITS);

  constructor(state: TastesState, world: World) {
    this.#state = state;
    this.#world = world;
    this.#priors = new FieldPriors(state.priors, world);
  }

  setContext({ columns, values }: Vector): void {
    const known = this.#world.contextDictionary.columns;
    const rows = this.#rows;
    const groups = this.#groups;
    const inputs = this.#values;
    const squares = this.#squares;
    for (let i = 0; i < columns.length; i++) {
      rows[i + 1] = columns[i] + 1;
      groups[i + 1] = known[columns[i]].group + 1;
      inputs[i + 1] = values[i];
      squares[i + 1] = values[i] * values[i];
    }
    this.#size = columns.length + 1;
    this.#request++;
  }

  /** Adds to an arm's log-odds and their variance, at `place`, what the context says of a unit that it has `strength` of. */
  addUnit(unit: number, strength: number, means: Float64Array, variances: Float64Array, place: number): void {
    this.score(unit);
    means[place] += strength * this.means[unit];
    variances[place] += strength * strength * this.variances[unit];
  }

  addFeatures({ columns, values }: Vector, means: Float64Array, variances: Float64Array, place: number): void {
    for (let i = 0; i < columns.length; i++)
      this.addUnit(FIRST_FEATURE_UNIT + columns[i], values[i], means, variances, place);
  }

  score(unit: number): void {
    if (this.#scoredIn[unit] !== this.#request) this.#scoreAnew(unit);
  }

  #scoreAnew(unit: number): void {
    this.#scoredIn[unit] = this.#request;
    const { units } = this.#state;
    const weights = unit < units.length ? units[unit] : NONE;
    const prior = this.#priors.of(unit);
    const rows = this.#rows;
    const groups = this.#groups;
    const values = this.#values;
    let mean = 0;
    let variance = 0;
    for (let i = firstInput(unit), size = this.#size; i < size; i++) {
      const at = 2 * rows[i];
      if (at + 1 < weights.length) {
        const own = 1 / (prior[groups[i]] + weights[at + PRECISION]);
        mean += values[i] * (own * weights[at + PULL]);
        variance += values[i] * values[i] * own;
      } else variance += values[i] * values[i] * (1 / prior[groups[i]]);
    }
    this.means[unit] = mean;
    this.variances[unit] = variance;
  }

  /** Scores the shared unit and the first `seats` seats at once, to the same bits as `score`, if there is room. */
  scoreSeats(seats: number, meansOnly: boolean): boolean {
    const units = FIRST_SEAT_UNIT + seats;
    const layout = this.#layout;
    if (!layout.prepare(units, this.#world.contextDictionary.columns.length)) return false;
    const rows = this.#rows;
    for (let i = 1; i < this.#size; i++) if (!layout.has(rows[i])) this.#layOut(rows[i], this.#groups[i], units);
    addUp(layout.means, units, rows, this.#values, this.#size, this.means);
    if (!meansOnly) addUp(layout.variances, units, rows, this.#squares, this.#size, this.variances);
    this.#scoredIn[SHARED_UNIT] = this.#request;
    return true;
  }

  #layOut(row: number, group: number, units: number): void {
    const place = 2 * row;
    for (let unit = 0; unit < units; unit++) {
      const weights = this.#state.units[unit] ?? NONE;
      const known = place + 1 < weights.length;
      const variance = 1 / (this.#priors.of(unit)[group] + (known ? weights[place + PRECISION] : 0));
      this.#layout.set(row, unit, known ? variance * weights[place + PULL] : 0, variance);
    }
  }

  /** `strength` is how much of this unit the arm has. */
  learn(unit: number, strength: number, update: Update): void {
    const { units } = this.#state;
    this.#layout.clear();
    while (units.length <= unit) units.push(NONE);
    units[unit] = grown(units[unit], 2 * this.#world.contextDictionary.columns.length + 2);
    const prior = this.#priors.of(unit);
    const weights = units[unit];
    const rows = this.#rows;
    const groups = this.#groups;
    const values = this.#values;
    for (let i = firstInput(unit), size = this.#size; i < size; i++) {
      move(weights, 2 * rows[i], strength * values[i], prior[groups[i]], update);
    }
  }

  forget({ seats, contextColumns, armColumns }: Reassigned): void {
    const { units } = this.#state;
    this.#layout.clear();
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
    const { units } = this.#state;
    this.#layout.clear();
    for (let unit = SHARED_UNIT + 1; unit < units.length; unit++) this.#priors.age(unit, units[unit], kept);
  }

  /** Learns how much each field matters to each kind of unit. */
  fitPriors(): void {
    this.#layout.clear();
    this.#priors.fit(this.#state.units);
  }
}

/** The shared unit and the seats have their constants elsewhere: in the level, and in each arm's own weight. */
function firstInput(unit: number): number {
  return unit >= FIRST_FEATURE_UNIT ? 0 : 1;
}
