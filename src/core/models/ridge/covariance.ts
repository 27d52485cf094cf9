import type { Regressors } from "../regressors.ts";

/**
 * The inverse A⁻¹ of a ridge regression's λI + Σxxᵀ. It is whole for the first `width` inputs, which are the commonest,
 * and diagonal for the rest, which bounds its size. It grows as inputs come.
 */
export interface Covariance {
  readonly width: number;
  /** 1 / λ: the prior variance of each weight but the constant's. */
  readonly prior: number;
  /** How many inputs it has. */
  span: number;
  /** The lower triangle row by row, and after `width` rows only the diagonal. */
  cells: Float64Array;
}

export function newCovariance(width: number, prior: number, constantPrior: number): Covariance {
  return { width, prior, span: 1, cells: Float64Array.of(constantPrior) };
}

/** Where the cell of a row and a column at or before it is, within the whole part. */
export function cellAt(row: number, column: number): number {
  return ((row * (row + 1)) >> 1) + column;
}

function diagonalAt(width: number, index: number): number {
  return index < width ? cellAt(index, index) : cellAt(width, index - width);
}

export function extend(covariance: Covariance, span: number): void {
  if (span <= covariance.span) return;
  const { width, prior } = covariance;
  const cells = new Float64Array(diagonalAt(width, span - 1) + 1);
  cells.set(covariance.cells);
  for (let index = covariance.span; index < span; index++) cells[diagonalAt(width, index)] = prior;
  covariance.cells = cells;
  covariance.span = span;
}

/** xᵀA⁻¹x. */
export function varianceAt({ width, prior, span, cells }: Covariance, { size, indexes, values }: Regressors): number {
  let total = 0;
  for (let i = 0; i < size; i++) {
    const index = indexes[i];
    const x = values[i];
    if (index >= span) total += x * x * prior;
    else if (index >= width) total += x * x * cells[diagonalAt(width, index)];
    else {
      const row = cellAt(index, 0);
      let across = 0;
      for (let j = 0; j < i; j++) across += cells[row + indexes[j]] * values[j];
      total += x * (2 * across + x * cells[row + index]);
    }
  }
  return Math.max(total, 0);
}

/** Writes A⁻¹x in the first `span` places of `into`. The covariance must already span x. */
export function gainAt(
  { width, span, cells }: Covariance,
  { size, indexes, values }: Regressors,
  into: Float64Array,
): void {
  const whole = Math.min(width, span);
  into.fill(0, 0, span);
  for (let i = 0; i < size; i++) {
    const index = indexes[i];
    const x = values[i];
    if (index >= width) {
      into[index] = x * cells[diagonalAt(width, index)];
      continue;
    }
    const row = cellAt(index, 0);
    for (let j = 0; j <= index; j++) into[j] += x * cells[row + j];
    for (let j = index + 1, at = cellAt(j, index); j < whole; at += ++j) into[j] += x * cells[at];
  }
}

/** Takes away `share` × gain·gainᵀ: Sherman and Morrison's update for one observation. */
export function tighten({ width, span, cells }: Covariance, gain: Float64Array, share: number): void {
  const whole = Math.min(width, span);
  for (let i = 0; i < whole; i++) {
    const scaled = share * gain[i];
    if (scaled === 0) continue;
    for (let j = 0, at = cellAt(i, 0); j <= i; j++) cells[at + j] -= scaled * gain[j];
  }
  for (let i = whole; i < span; i++) cells[diagonalAt(width, i)] -= share * gain[i] * gain[i];
}

/** Returns one input to its prior, unrelated to the others. */
export function release({ width, prior, span, cells }: Covariance, index: number): void {
  if (index >= span) return;
  const whole = index < width ? Math.min(width, span) : 0;
  for (let other = 0; other < whole; other++) cells[cellAt(Math.max(index, other), Math.min(index, other))] = 0;
  cells[diagonalAt(width, index)] = prior;
}
