import type { Entry } from "../../catalogue.ts";
import { logit, sigmoid } from "../../maths.ts";
import { type ArmTable, newArmTable, writeAt } from "../arm-table.ts";

/** For a jump down and then a jump up: its log-likelihood ratio, and the count and sum since it would have come. */
const [RATIO, COUNT, SUM] = [0, 1, 2];
const SIDE = 3;
/** The size of jump that is watched for, in log-odds of clicks, and the log-likelihood ratio that proves one. */
const JUMP = 0.7;
const PROOF = 8;
/** An arm's rate must be known to this variance of its log-odds before it can be said to jump. */
const SETTLED = 0.04;
/** The run that proved a jump was picked for being extreme, and may be an outage, so it counts for only this many rewards. */
const KEPT_REWARDS = 3;

export function newJumpWatch(): ArmTable {
  return newArmTable(2 * SIDE);
}

/** One arm's part of a batch, and what was believed of it before: `rate`, resting on `count` clicks' worth of data. */
export interface Shown {
  readonly arm: Entry;
  readonly weight: number;
  readonly reward: number;
  readonly rate: number;
  readonly count: number;
  readonly dispersion: number;
}

/** Page's CUSUM test. If the arm has jumped from `rate`, returns a count and sum to start again from. */
export function watchForJump(
  watch: ArmTable,
  shown: Shown,
  rate: number,
): { weight: number; reward: number } | undefined {
  const { arm, weight, reward, count, dispersion } = shown;
  if (count * rate * (1 - rate) * SETTLED * dispersion < 1) return undefined;
  const start = writeAt(watch, arm);
  const { values } = watch;
  for (const side of [0, 1]) {
    const at = start + side * SIDE;
    const jumped = sigmoid(logit(rate) + (2 * side - 1) * JUMP * Math.sqrt(dispersion));
    const ratio = reward * Math.log(jumped / rate) + (weight - reward) * Math.log((1 - jumped) / (1 - rate));
    values[at + RATIO] += ratio / dispersion;
    values[at + COUNT] += weight;
    values[at + SUM] += reward;
    if (values[at + RATIO] <= 0) values.fill(0, at, at + SIDE);
    // Rewards that came ahead of their weight prove nothing yet.
    if (values[at + RATIO] > PROOF && weight >= reward && weight > 0) {
      const kept = Math.min(1, (KEPT_REWARDS * dispersion) / (values[at + COUNT] * rate * (1 - rate)));
      return { weight: kept * values[at + COUNT], reward: kept * values[at + SUM] };
    }
  }
  return undefined;
}
