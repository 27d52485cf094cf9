import { grown } from "../../maths.ts";
import { CONTEXT_COLUMNS } from "../sizes.ts";

const MOST_CELLS = 50_000;

/**
 * The means and variances of many units' weights, side by side in a row for each input. It takes the divisions and the
 * scattered reads out of requests. Rows are filled in as they are needed, and row 0 holds zeros.
 */
export class Layout {
  means = new Float64Array(0);
  variances = new Float64Array(0);
  #units = 0;
  readonly #filled = new Uint8Array(CONTEXT_COLUMNS + 1);

  /** For when any weight has changed. */
  clear(): void {
    this.#units = 0;
  }

  /** Makes room, unless that would take too much. */
  prepare(units: number, columns: number): boolean {
    const length = units * (columns + 1);
    if (length > MOST_CELLS) return false;
    if (this.#units === units && this.means.length >= length) return true;
    this.#units = units;
    this.#filled.fill(0);
    this.means = grown(this.means, length).fill(0, 0, units);
    this.variances = grown(this.variances, length).fill(0, 0, units);
    return true;
  }

  has(row: number): boolean {
    return this.#filled[row] === 1;
  }

  set(row: number, unit: number, mean: number, variance: number): void {
    this.means[row * this.#units + unit] = mean;
    this.variances[row * this.#units + unit] = variance;
    this.#filled[row] = 1;
  }
}

/** Writes each unit's sum of `cells` times `values`, over the inputs from 1 up to `size`, which have these rows. */
export function addUp(
  cells: Float64Array,
  units: number,
  rows: Int32Array,
  values: Float64Array,
  size: number,
  into: Float64Array,
): void {
  for (let unit = 0; unit < units; unit++) into[unit] = 0;
  // Four inputs at a time, which quarters the stores.
  for (let i = 1; i < size; i += 4) {
    const a = units * rows[i];
    const b = i + 1 < size ? units * rows[i + 1] : 0;
    const c = i + 2 < size ? units * rows[i + 2] : 0;
    const d = i + 3 < size ? units * rows[i + 3] : 0;
    const xa = values[i];
    const xb = values[i + 1];
    const xc = values[i + 2];
    const xd = values[i + 3];
    for (let unit = 0; unit < units; unit++) {
      into[unit] =
        into[unit] + xa * cells[a + unit] + xb * cells[b + unit] + xc * cells[c + unit] + xd * cells[d + unit];
    }
  }
}
