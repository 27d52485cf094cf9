import type { Watermark } from "./watermark.ts";

/** The version of everything that a scenario stores. docs/storage.md describes it. */
export const STORAGE_FORMAT = 1;

/** What became of the rewards that were answered 202. Each is in exactly one of these. */
export interface RewardCounts {
  joined: number;
  /** A repeat that changed nothing. */
  duplicate: number;
  /** Sent after its window had closed. */
  late: number;
  /** Its decision has not come, and is overdue. */
  orphaned: number;
  /** Its decision may still be on the way. */
  pending: number;
  /** A conversion for a choice that was never seen. */
  unexposed: number;
  /** Delivered after its decision had left the store. */
  expired: number;
  /** For the scenario as it was before a reset or a delete. */
  stale: number;
  /** From a backend, for a choice that already had as many as it may keep. */
  excess: number;
}

export interface PipelineCounts {
  /** Packs and rewards that the queue delivered more than once. */
  redelivered: number;
  /** Deferred choices that have not been seen. */
  unseen: number;
  /** Choices that isolates dropped while the queue was down, or that came too late to be stored. */
  lost: number;
  /** Decisions under an event id that had been used. */
  reusedIds: number;
  /** Choices that were counted but not learned from, because the learner was behind. */
  skipped: number;
  /** Choices that were counted but not learned from, because the policy threw an error on their pack. */
  failed: number;
}

export interface ScenarioKey {
  readonly id: string;
  readonly digest: string;
  readonly created: number;
}

/** A scenario's identity, cursors and totals: the one small record that every transaction reads. */
export interface ScenarioHead {
  readonly format: number;
  readonly name: string;
  readonly epoch: number;
  /** The epoch before the latest reset. */
  readonly formerEpoch?: number;
  readonly salt: string;
  readonly created: number;
  /** JSON, since it holds the owner's own field names. */
  settings: string;
  keys: ScenarioKey[];
  catalogueVersion: number;
  /** The version of the catalogue that its base holds; 0 if it has none. */
  catalogueBase: number;
  modelVersion: number;
  /** How many arms the catalogue has, adopted ones included. */
  arms: number;

  requests: number;
  decisions: number;
  learned: number;
  reward: number;
  readonly rewards: RewardCounts;
  readonly pipeline: PipelineCounts;
  lastDecision?: number;
  lastReward?: number;

  readonly watermark: Watermark;
  /** Set by a pass that leaves work undone: how long the learner had been behind, and the pass's time. */
  behind?: { readonly forMs: number; readonly at: number };
  /** Decisions from before this second have been deleted. */
  floor: number;
  logBytes: number;
  /** The place in the log up to which it has been copied to the archive. */
  archived?: readonly [second: number, page: number, index: number];
  /** Passes of erasure so far. */
  erasures?: number;
  /** The `log.omit` that stored decisions are scrubbed for, and while that is under way, the second it has reached. */
  scrub?: { readonly omit: string; readonly second?: number };
}

export type Identity = Pick<ScenarioHead, "name" | "epoch" | "formerEpoch" | "salt" | "created" | "keys">;

export function freshHead(identity: Identity, settings: string): ScenarioHead {
  return {
    format: STORAGE_FORMAT,
    ...identity,
    settings,
    catalogueVersion: 0,
    catalogueBase: 0,
    modelVersion: 0,
    arms: 0,
    requests: 0,
    decisions: 0,
    learned: 0,
    reward: 0,
    rewards: {
      joined: 0,
      duplicate: 0,
      late: 0,
      orphaned: 0,
      pending: 0,
      unexposed: 0,
      expired: 0,
      stale: 0,
      excess: 0,
    },
    pipeline: { redelivered: 0, unseen: 0, lost: 0, reusedIds: 0, skipped: 0, failed: 0 },
    watermark: { reached: 0, lag: 0, holds: [] },
    floor: 0,
    logBytes: 0,
  };
}
