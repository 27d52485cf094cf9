import type { Vector } from "../features/vector.ts";
import type { Reassigned } from "./model.ts";
import { ARM_COLUMNS, SEATS } from "./sizes.ts";

/** A unit is a set of weights on the context: one that all arms share, one for each seat, one for each arm column. */
export const SHARED_UNIT = 0;
export const FIRST_SEAT_UNIT = 1;
export const FIRST_FEATURE_UNIT = FIRST_SEAT_UNIT + SEATS;
export const UNITS = FIRST_FEATURE_UNIT + ARM_COLUMNS;

/**
 * The sets of weights on the context that make up one arm's prediction, each with its multiplier: the shared one, the
 * arm's seat's, and one for each of its features. The last are how a new arm starts from its likes.
 */
export class ArmUnits {
  size = 0;
  readonly units = new Int32Array(ARM_COLUMNS + 2);
  readonly scales = new Float64Array(ARM_COLUMNS + 2);

  set(shared: boolean, seat: number, { columns, values }: Vector): void {
    this.size = 0;
    if (shared) this.#add(SHARED_UNIT, 1);
    if (seat >= 0) this.#add(FIRST_SEAT_UNIT + seat, 1);
    for (let i = 0; i < columns.length; i++) this.#add(FIRST_FEATURE_UNIT + columns[i], values[i]);
  }

  #add(unit: number, scale: number): void {
    this.units[this.size] = unit;
    this.scales[this.size++] = scale;
  }
}

/** The units whose weights no longer mean anything. */
export function lostUnits({ seats, armColumns }: Reassigned): number[] {
  return [...seats.map((seat) => FIRST_SEAT_UNIT + seat), ...armColumns.map((column) => FIRST_FEATURE_UNIT + column)];
}

/** A place for each unit, empty until it first learns. */
export function noUnits<Unit>(): (Unit | null)[] {
  return new Array(UNITS).fill(null);
}
