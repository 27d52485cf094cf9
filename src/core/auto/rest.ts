import type { ModelRecord } from "./machine.ts";

/** Until this many observations nothing is known, and every model is on equal terms. */
const OPENING = 300;
/** A model that joins later starts this far behind, so it gets no traffic until it has predicted better. */
const HANDICAP = 4;
/** A costly model has this many observations to earn this share of the weight, and three times as many to earn it again. */
const TRIAL = 1000;
const EARNED_WEIGHT = 0.1;
/** A rest lasts until the present era has grown by this factor, or by this many observations. */
const GROWTH = 3;
const LONGEST_REST = 50_000;
/** No model rules before an era is this old: early leads change hands anyway. */
const LEAST_ERA = 5000;

/** A stretch of time in which the world has not been seen to change, and the model that has held the lead in it. */
export interface Era {
  since: number;
  ruler?: string;
}

/** A model rules once it has nearly all the weight. If it then loses nearly all of it, the world has changed. */
export function reviewEra(
  era: Era,
  models: readonly [string, ModelRecord][],
  weights: ReadonlyMap<string, number>,
  observations: number,
): void {
  const fallen = era.ruler !== undefined && (weights.get(era.ruler) ?? 0) < 0.01;
  if (fallen) {
    era.since = observations;
    era.ruler = undefined;
    for (const [, record] of models) if (record.resting) record.due = Math.min(record.due, observations + 2 * TRIAL);
  }
  if (observations - era.since < LEAST_ERA) return;
  for (const [key, weight] of weights) if (weight > 0.8) era.ruler = key;
}

/** Extends a running costly model's trial, or rests it. */
export function reviewCostly(record: ModelRecord, weight: number, observations: number, { since }: Era): void {
  if (weight >= EARNED_WEIGHT && observations > OPENING) {
    record.due = observations + 3 * TRIAL;
    record.proven = true;
  }
  if (observations < record.due) return;
  record.resting = true;
  record.due = observations + Math.min((GROWTH - 1) * (observations - since), LONGEST_REST);
}

/** A model on trial has just been fitted to the past. The more that held, the less the trial itself adds. */
export function effortOf({ proven }: ModelRecord, observations: number): number {
  return proven ? 1 : Math.min(1, OPENING / observations);
}

/** The record of a model that the rules allow: its own, or a new one if it is joining or its rest is over. */
export function admitted(record: ModelRecord | undefined, observations: number): ModelRecord {
  if (record && !(record.resting && observations >= record.due)) return record;
  const score = observations > OPENING ? -HANDICAP : 0;
  return { score, risk: 0, due: observations + TRIAL, resting: false, proven: false };
}
