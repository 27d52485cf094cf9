import type { Vector } from "../../features/vector.ts";
import { grown } from "../../maths.ts";
import type { Random } from "../../random.ts";

export const HIDDEN = 64;
/** An output row has a weight for each hidden unit, then a constant. */
export const ROW = HIDDEN + 1;

/** `input` has a row of HIDDEN weights for a constant, then one for each context column. */
export interface Layers {
  input: Float32Array;
  output: Float32Array;
}

const FIRST_INPUT = 1;
const FIRST_OUTPUT = 0.35;

/** Makes room for `columns` of context and `rows` of output. Only the first output rows start at random. */
export function growLayers(layers: Layers, columns: number, rows: number, random: Random): void {
  const [inputs, outputs] = [layers.input.length, layers.output.length];
  layers.input = grown(layers.input, (columns + 1) * HIDDEN);
  layers.output = grown(layers.output, rows * ROW);
  const size = FIRST_INPUT * Math.sqrt(12 / Math.min(Math.max(columns, 4), 50));
  for (let i = inputs; i < layers.input.length; i++) layers.input[i] = size * (random.uniform() - 0.5);
  if (outputs === 0) layers.output = layers.output.map(() => FIRST_OUTPUT * (random.uniform() - 0.5));
}

/** One context's way through a hidden layer of rectified units, and back. Only the units that fire cost anything. */
export class Pass {
  readonly #hidden = new Float64Array(ROW);
  readonly #errors = new Float64Array(ROW);
  /** The units that fire, ending with the constant. */
  readonly #firing = new Int32Array(ROW);
  #count = 0;

  forward({ input }: Layers, { columns, values }: Vector): void {
    const hidden = this.#hidden;
    const firing = this.#firing;
    const errors = this.#errors;
    let count = 0;
    if (input.length > 0) {
      for (let j = 0; j < HIDDEN; j++) hidden[j] = input[j];
      // Four columns at a time quarter the stores.
      for (let i = 0; i < columns.length; i += 4) {
        const a = rowOf(input, columns, i);
        const b = rowOf(input, columns, i + 1);
        const c = rowOf(input, columns, i + 2);
        const d = rowOf(input, columns, i + 3);
        const xa = a > 0 ? values[i] : 0;
        const xb = b > 0 ? values[i + 1] : 0;
        const xc = c > 0 ? values[i + 2] : 0;
        const xd = d > 0 ? values[i + 3] : 0;
        for (let j = 0; j < HIDDEN; j++)
          hidden[j] += xa * input[a + j] + xb * input[b + j] + xc * input[c + j] + xd * input[d + j];
      }
      for (let j = 0; j < HIDDEN; j++) {
        firing[count] = j;
        count += +(hidden[j] > 0);
        errors[j] = 0;
      }
    }
    hidden[HIDDEN] = 1;
    firing[count] = HIDDEN;
    this.#count = count + 1;
  }

  activity(unit: number): number {
    return Math.max(0, this.#hidden[unit]);
  }

  /** The sum of the squares of the hidden units: how far a step of 1 moves an output. */
  energy(): number {
    const hidden = this.#hidden;
    const firing = this.#firing;
    let total = 0;
    for (let k = this.#count - 1; k >= 0; k--) total += hidden[firing[k]] * hidden[firing[k]];
    return total;
  }

  output({ output }: Layers, row: number): number {
    const at = row * ROW;
    if (at + ROW > output.length) return 0;
    const hidden = this.#hidden;
    const firing = this.#firing;
    let total = 0;
    for (let k = this.#count - 1; k >= 0; k--) total += output[at + firing[k]] * hidden[firing[k]];
    return total;
  }

  /** Raises an output by a gradient step. Call `backward` after the last. */
  raise({ output }: Layers, row: number, step: number): void {
    const hidden = this.#hidden;
    const errors = this.#errors;
    const firing = this.#firing;
    const at = row * ROW;
    for (let k = this.#count - 1; k >= 0; k--) {
      const j = firing[k];
      errors[j] += step * output[at + j];
      output[at + j] += step * hidden[j];
    }
  }

  backward({ input }: Layers, { columns, values }: Vector): void {
    const errors = this.#errors;
    const firing = this.#firing;
    const count = this.#count - 1;
    let norm = 1;
    for (let i = 0; i < values.length; i++) norm += values[i] * values[i];
    // A long context moves a unit through many weights at once, so each moves less.
    const scale = Math.min(1, 16 / norm);
    for (let i = -1; i < columns.length; i++) {
      const at = i < 0 ? 0 : (columns[i] + 1) * HIDDEN;
      const x = i < 0 ? scale : scale * values[i];
      for (let k = 0; k < count; k++) input[at + firing[k]] += x * errors[firing[k]];
    }
  }
}

/** Where the weights of one of `columns` start, or 0 if it has none yet. */
function rowOf(input: Float32Array, columns: readonly number[], i: number): number {
  return i < columns.length && (columns[i] + 2) * HIDDEN <= input.length ? (columns[i] + 1) * HIDDEN : 0;
}
