/** A tree over the context, with a rate for every arm in each leaf. */
export interface Tree {
  /** For each node: its column, or -1 for a leaf; then its second child, or where its rates start. The first child is next. */
  readonly nodes: Int32Array;
  readonly thresholds: Float32Array;
  readonly rates: Float32Array;
}

/** Where the rates for a dense `context` start. */
export function leafOf({ nodes, thresholds }: Tree, context: Float32Array): number {
  let node = 0;
  while (nodes[2 * node] >= 0) node = context[nodes[2 * node]] <= thresholds[node] ? node + 1 : nodes[2 * node + 1];
  return nodes[2 * node + 1];
}

/** Each arm's count and then its sum of rewards, in one node. */
export type Tally = Float64Array;

/** Being passed over this many times its fair share counts as one miss for an arm. */
const PASSED_OVER = 5;

/** Each arm's rate in a node, to which its `parent` is worth `shrinkage` observations. */
export function separateRates(tally: Tally, parent: Float64Array, shrinkage: number, into: Float64Array): void {
  let count = 0;
  for (let at = 0; at < tally.length; at += 2) count += tally[at];
  // An arm that is never shown here was found wanting, by observations that the sample no longer holds.
  const passedOver = Math.min(shrinkage, count / (PASSED_OVER * into.length));
  for (let arm = 0; arm < into.length; arm++) {
    const rate = (tally[2 * arm + 1] + shrinkage * parent[arm]) / (shrinkage + (tally[2 * arm] || passedOver));
    into[arm] = Math.min(1, Math.max(0, rate));
  }
}

/** The share of a parent's worth that is spread evenly, so that no arm is ever ruled out. */
const EVEN_SHARE = 0.03;
/** Added to every rate when a miss is shared out, so that where the likely arms keep missing the others get a turn. */
export const HOPE = 0.02;

/** The same when exactly one arm is right. A miss is then a vote for the others, in proportion to their rates. */
export function exclusiveRates(tally: Tally, parent: Float64Array, shrinkage: number, into: Float64Array): void {
  const arms = into.length;
  const votesAgainst = (arm: number): number =>
    Math.max(0, tally[2 * arm] - tally[2 * arm + 1]) / (1.0001 - into[arm] + HOPE * (arms - 1));
  for (let arm = 0; arm < arms; arm++) into[arm] = parent[arm];
  for (let round = 0; round < 2; round++) {
    let votes = 0;
    for (let arm = 0; arm < arms; arm++) votes += votesAgainst(arm);
    let total = 0;
    for (let arm = 0; arm < arms; arm++) {
      const imagined = shrinkage * ((1 - EVEN_SHARE) * parent[arm] + EVEN_SHARE / arms);
      into[arm] =
        Math.max(0, tally[2 * arm + 1]) + imagined + (into[arm] + HOPE) * Math.max(0, votes - votesAgainst(arm));
      total += into[arm];
    }
    for (let arm = 0; arm < arms; arm++) into[arm] /= total;
  }
}

const HINT = 0.02;

/** The squared error removed by splitting `part` off `all`. */
export function splitMerit(all: Tally, part: Tally, shrinkage: number, exclusive: boolean): number {
  let hitsOfPart = 0;
  let hits = 0;
  for (let at = 1; at < all.length; at += 2) {
    hitsOfPart += part[at];
    hits += all[at];
  }
  // If only one arm is right, another's hit is a miss for this one. Otherwise it only hints at that.
  const miss = exclusive ? 1 : HINT;
  let merit = 0;
  for (let at = 0; at < all.length; at += 2) {
    const countOfPart = part[at] + miss * (hitsOfPart - part[at + 1]);
    const count = all[at] + miss * (hits - all[at + 1]);
    if (!(countOfPart > 0 && count - countOfPart > 1e-6)) continue;
    const gap = part[at + 1] - (all[at + 1] * countOfPart) / count;
    merit += gap * gap * (1 / (countOfPart + shrinkage / 4) + 1 / (count - countOfPart + shrinkage / 4));
  }
  return merit;
}

/** Whether no split could tell anything more. */
export function isPure(tally: Tally): boolean {
  let winners = 0;
  for (let at = 0; at < tally.length; at += 2) {
    if (tally[at + 1] <= 0) continue;
    if (tally[at + 1] < tally[at]) return false;
    winners++;
  }
  return winners < 2;
}
