/** A context or an arm's features as numbers: `values[i]` belongs to `columns[i]`. No column comes twice. */
export interface Vector {
  readonly columns: readonly number[];
  readonly values: readonly number[];
}

export const EMPTY_VECTOR: Vector = { columns: [], values: [] };

/** The most entries in one vector. */
export const VECTOR_ENTRIES = 256;
