/** A context or an arm's features as numbers: `values[i]` belongs to `columns[i]`. No column comes twice. */
export interface Vector {
  readonly columns: readonly number[];
  readonly values: readonly number[];
}

/** A vector that is written again and again. */
export interface VectorBuffer {
  readonly columns: number[];
  readonly values: number[];
}

/** Its values start with a fraction, so that the engine stores those of all vectors in one way. */
export function newBuffer(): VectorBuffer {
  return { columns: [0], values: [0.5] };
}

/** Cut from lists like those of a buffer, for the same reason. */
export const EMPTY_VECTOR: Vector = { columns: [0].slice(1), values: [0.5].slice(1) };

/** A class, because a batch's vectors outlive a collection, after which a literal's would be made in the old space. */
class Copy implements Vector {
  readonly columns: readonly number[];
  readonly values: readonly number[];

  constructor({ columns, values }: Vector) {
    this.columns = columns.slice();
    this.values = values.slice();
  }
}

export function copyOf(vector: Vector): Vector {
  return vector.columns.length > 0 ? new Copy(vector) : EMPTY_VECTOR;
}

/** The most entries in one vector. */
export const VECTOR_ENTRIES = 256;
