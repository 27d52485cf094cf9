import type { Estimates } from "../models/model.ts";

/**
 * Inverse gap weighting (Foster and Rakhlin 2020): an arm that is `gap` behind the leader gets 1 / (arms + greed × gap),
 * and the leader gets the rest. Equal leaders share it.
 */
export function inverseGapChances({ size, mean }: Estimates, greed: number, into: Float64Array): void {
  let top = mean[0];
  for (let i = 1; i < size; i++) if (mean[i] > top) top = mean[i];
  let rest = 1;
  let leaders = 0;
  for (let i = 0; i < size; i++) {
    const gap = top - mean[i];
    const chance = 1 / (size + greed * gap);
    into[i] = chance;
    if (gap === 0) leaders++;
    else rest -= chance;
  }
  for (let i = 0; i < size; i++) if (mean[i] === top) into[i] = rest / leaders;
}
