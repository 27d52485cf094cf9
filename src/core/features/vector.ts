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

export function copyOf({ columns, values }: Vector): Vector {
  return columns.length > 0 ? { columns: columns.slice(), values: values.slice() } : EMPTY_VECTOR;
}

/** The most entries in one vector. */
export const VECTOR_ENTRIES = 256;
