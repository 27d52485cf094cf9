import type { Entry } from "../../core/catalogue.ts";
import type { Ledger } from "../ledger.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";
import { readColumn } from "./columns.ts";
import type { Change } from "./tally.ts";

/** Rings of buckets, finest first. A reward is counted in its decision's bucket. */
export const TIERS = [
  { stepMs: 5_000, buckets: 180 },
  { stepMs: 5 * MINUTE_MS, buckets: 290 },
  { stepMs: HOUR_MS, buckets: 408 },
  { stepMs: DAY_MS, buckets: 182 },
] as const;

/** The busiest arms have their traffic followed one by one, each in a lane. */
const LANES = 8;
const LANE_REVIEW = 64;
/** The places in a bucket. The stamp is its start, in steps since 1970. */
export const [STAMP, DECISIONS, REWARD, HELD_DECISIONS, HELD_REWARD, FIRST_LANE] = [0, 1, 2, 3, 4, 5];
const WIDTH = FIRST_LANE + LANES;
const BINS = 256;

interface Lane {
  readonly id: string;
  readonly row: number;
  readonly since: number;
}

/** One record of fixed size, so that a batch of any size writes one row. */
export interface Timeline {
  readonly rings: Float64Array[];
  readonly lanes: Lane[];
  /** The time of the first decision. */
  first: number;
  squares: number;
  /** By a hash of the visitor, to tell how much repeat visits add to the noise. */
  readonly binDecisions: Float64Array;
  readonly binRewards: Float64Array;
}

const KEY = "timeline";

function fresh(): Timeline {
  return {
    rings: TIERS.map(({ buckets }) => new Float64Array(buckets * WIDTH)),
    lanes: [],
    first: Infinity,
    squares: 0,
    binDecisions: new Float64Array(BINS),
    binRewards: new Float64Array(BINS),
  };
}

export function timelineOf({ records }: Ledger): Timeline {
  return records.read<Timeline>(KEY) ?? fresh();
}

/** Gives the quietest lane to an arm with much more traffic. What the lane held becomes part of "other arms". */
function takeLane(ledger: Ledger, { lanes, rings }: Timeline, { arm: { id }, row, since }: Entry): number {
  if (lanes.length < LANES) return lanes.push({ id, row, since }) - 1;
  if (ledger.head.decisions % LANE_REVIEW !== 0) return -1;
  const decisions = readColumn(ledger, "tally", "decisions");
  const traffic = lanes.map((lane) => (ledger.catalogue.get(lane.id)?.since === lane.since ? decisions[lane.row] : 0));
  const least = Math.min(...traffic);
  if (decisions[row] <= 2 * least) return -1;
  const lane = traffic.indexOf(least);
  lanes[lane] = { id, row, since };
  for (const ring of rings) for (let at = FIRST_LANE + lane; at < ring.length; at += WIDTH) ring[at] = 0;
  return lane;
}

function laneOf(ledger: Ledger, timeline: Timeline, entry: Entry): number {
  const { lanes } = timeline;
  for (let lane = 0; lane < lanes.length; lane++) {
    if (lanes[lane].row === entry.row && lanes[lane].since === entry.since) return lane;
  }
  return takeLane(ledger, timeline, entry);
}

export function countForTimeline(ledger: Ledger, change: Change): void {
  const { time, decisions, reward, entry, unit } = change;
  const timeline = ledger.records.edit(KEY, fresh);
  timeline.first = Math.min(timeline.first, time);
  timeline.squares += change.squares;
  timeline.binDecisions[unit % BINS] += decisions;
  timeline.binRewards[unit % BINS] += reward;
  const lane = entry && decisions !== 0 ? laneOf(ledger, timeline, entry) : -1;
  for (let tier = 0; tier < TIERS.length; tier++) {
    const ring = timeline.rings[tier];
    const stamp = Math.floor(time / TIERS[tier].stepMs);
    const at = (stamp % TIERS[tier].buckets) * WIDTH;
    if (ring[at] > stamp) continue;
    if (ring[at] < stamp) ring.fill(0, at, at + WIDTH)[at] = stamp;
    ring[at + DECISIONS] += decisions;
    ring[at + REWARD] += reward;
    if (change.holdout) {
      ring[at + HELD_DECISIONS] += decisions;
      ring[at + HELD_REWARD] += reward;
    }
    if (lane >= 0) ring[at + FIRST_LANE + lane] += decisions;
  }
}

/** One number of a bucket; 0 if the ring has moved on. */
export function bucketValue({ rings }: Timeline, tier: number, stamp: number, place: number): number {
  const at = (stamp % TIERS[tier].buckets) * WIDTH;
  return rings[tier][at + STAMP] === stamp ? rings[tier][at + place] : 0;
}

/** The finest tier that still holds `time`, or else the coarsest. */
export function tierFor(time: number, now: number): number {
  const tier = TIERS.findIndex(({ stepMs, buckets }) => now - time < stepMs * (buckets - 1));
  return tier < 0 ? TIERS.length - 1 : tier;
}

/** The sum over the whole buckets between two times. */
export function totalBetween(timeline: Timeline, place: number, from: number, until: number, now: number): number {
  const tier = tierFor(from, now);
  const { stepMs } = TIERS[tier];
  let total = 0;
  for (let stamp = Math.ceil(from / stepMs); (stamp + 1) * stepMs <= until; stamp++) {
    total += bucketValue(timeline, tier, stamp, place);
  }
  return total;
}
