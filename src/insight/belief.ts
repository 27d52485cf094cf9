import { normalLogOdds, sigmoid, sum } from "../core/maths.ts";
import type { Noise } from "../ledger/counts/noise.ts";

/** What is believed of an arm's mean: a normal curve on the angle asin √mean, where that shape holds even for rare rewards. */
export interface Belief {
  readonly angle: number;
  readonly deviation: number;
}

const Z = 1.96;
const REACH = 5;
const POINTS = 40;

/** Wilson's 95% interval, in the scenario's units. */
export function intervalOf(mean: number, trials: number, { floor, span }: Noise): [number, number] {
  const pull = Z ** 2 / trials;
  const centre = (mean + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * mean * (1 - mean) + pull ** 2 / 4) / (1 + pull);
  return [floor + span * Math.max(0, centre - margin), floor + span * Math.min(1, centre + margin)];
}

/** An arm starts from the scenario's mean, with the weight of one reward. */
export function beliefOf(mean: number, trials: number, noise: Noise): Belief {
  const prior = 1 / Math.min(noise.mean, 1 - noise.mean);
  const shrunk = (mean * trials + noise.mean * prior) / (trials + prior);
  return { angle: Math.asin(Math.sqrt(shrunk)), deviation: 0.5 / Math.sqrt(trials + prior) };
}

function evenly(from: number, to: number): number[] {
  return Array.from({ length: POINTS + 1 }, (_, i) => from + ((to - from) * i) / POINTS);
}

/** Each arm's chance of having the highest mean, by integrating over where the highest lies. */
export function chancesOfBest(beliefs: readonly Belief[]): Float64Array {
  const chances = new Float64Array(beliefs.length);
  if (beliefs.length === 0) return chances;
  const [low, high] = [-REACH, REACH].map((z) => (belief: Belief) => belief.angle + z * belief.deviation);
  const highest = (value: (belief: Belief) => number): Belief =>
    beliefs.reduce((a, b) => (value(b) > value(a) ? b : a));
  const surest = highest(low);
  const contenders = [...beliefs.keys()].filter((arm) => high(beliefs[arm]) > low(surest));
  // A well-known leader's curve is far narrower than its rivals', and needs points of its own.
  const points = [...evenly(low(surest), high(surest)), ...evenly(low(surest), high(highest(high)))].sort(
    (a, b) => a - b,
  );

  let [before, now] = [new Float64Array(beliefs.length), new Float64Array(beliefs.length)];
  let allBelowBefore = 0;
  for (const point of points) {
    let [allBelow, rise] = [1, 0];
    for (const arm of contenders) {
      const below = sigmoid(normalLogOdds((point - beliefs[arm].angle) / beliefs[arm].deviation));
      allBelow *= below;
      now[arm] = below;
      // The chance that the highest lies in this step is shared by how much each arm's curve has risen in it.
      before[arm] = (below - before[arm]) / (below + before[arm]);
      rise += before[arm];
    }
    if (rise > 0) for (const arm of contenders) chances[arm] += ((allBelow - allBelowBefore) * before[arm]) / rise;
    [before, now, allBelowBefore] = [now, before, allBelow];
  }
  const total = sum(chances);
  return chances.map((chance) => chance / total);
}
