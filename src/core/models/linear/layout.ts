import { grown } from "../../maths.ts";
import { CONTEXT_COLUMNS } from "../sizes.ts";

const MOST_CELLS = 100_000;

/**
 * The means and variances of many units' weights, side by side in a row for each input. It takes the divisions and the
 * scattered reads out of requests. Rows are filled in as they are needed, and row 0 holds zeros.
 */
export class Layout {
  #cells = new Float64Array(0);
  #units = 0;
  readonly #filled = new Uint8Array(CONTEXT_COLUMNS + 1);

  /** For when any weight has changed. */
  clear(): void {
    this.#units = 0;
  }

  /** Makes room, unless that would take too much. */
  prepare(units: number, columns: number): boolean {
    const length = 2 * units * (columns + 1);
    if (length > MOST_CELLS) return false;
    if (this.#units === units && this.#cells.length >= length) return true;
    this.#units = units;
    this.#filled.fill(0);
    this.#cells = grown(this.#cells, length).fill(0, 0, 2 * units);
    return true;
  }

  has(row: number): boolean {
    return this.#filled[row] === 1;
  }

  set(row: number, unit: number, mean: number, variance: number): void {
    const at = 2 * (row * this.#units + unit);
    this.#cells[at] = mean;
    this.#cells[at + 1] = variance;
    this.#filled[row] = 1;
  }

  /** Writes each unit's mean and variance for the inputs from 1 up to `size`, which have these rows and values. */
  addUp(rows: Int32Array, values: Float64Array, size: number, means: Float64Array, variances: Float64Array): void {
    const cells = this.#cells;
    const units = this.#units;
    for (let unit = 0; unit < units; unit++) means[unit] = variances[unit] = 0;
    // Four inputs at a time, which quarters the stores.
    for (let i = 1; i < size; i += 4) {
      const a = 2 * units * rows[i];
      const b = i + 1 < size ? 2 * units * rows[i + 1] : 0;
      const c = i + 2 < size ? 2 * units * rows[i + 2] : 0;
      const d = i + 3 < size ? 2 * units * rows[i + 3] : 0;
      const xa = values[i];
      const xb = values[i + 1];
      const xc = values[i + 2];
      const xd = values[i + 3];
      for (let unit = 0; unit < units; unit++) {
        const at = 2 * unit;
        means[unit] = means[unit] + xa * cells[a + at] + xb * cells[b + at] + xc * cells[c + at] + xd * cells[d + at];
        variances[unit] =
          variances[unit] +
          xa * xa * cells[a + at + 1] +
          xb * xb * cells[b + at + 1] +
          xc * xc * cells[c + at + 1] +
          xd * xd * cells[d + at + 1];
      }
    }
  }
}
