import type { Entry } from "../catalogue.ts";
import { clamp, sum } from "../maths.ts";

/** Slots from here on are pooled, in bands that widen. */
const SINGLE_SLOTS = 12;
export const BANDS = 24;
/** The effects are the same for all arms, so a sample of arms is enough. */
const WATCHED_ARMS = 512;
/** Imagined rewards that pull a slot towards the one before it. */
const PRIOR_REWARDS = 3;
/** Explorers draw more narrowly than the posterior, so doubt about the effects is overstated to them. */
const DOUBT_WEIGHT = 8;

export interface PositionsState {
  /** For each watched row, its arm's version and a count and a sum for each band. */
  watched: { row: number; since: number; cells: Float64Array }[];
  effects: number[];
  /** Observations of later slots: in all, and when the effects were last fitted. */
  seen: number;
  fittedAt: number;
  /** The fit that the past was last checked against. */
  checkedAt: number;
  /** The variance of each effect's logarithm; 0 for bands never seen. */
  variances: number[];
  /** The share of recent observations that were of later slots. */
  slated: number;
}

export function bandOf(slot: number): number {
  if (slot < SINGLE_SLOTS) return slot;
  return Math.min(BANDS - 1, SINGLE_SLOTS + Math.floor(3 * Math.log2(slot / SINGLE_SLOTS)));
}

/**
 * The position-based click model: a reward's mean is the arm's quality times the slot's effect, which is 1 for
 * the first. Effects come from comparing the same arm across slots, so good arms placed first do not inflate them.
 */
export class Positions {
  readonly state: PositionsState;
  readonly #byRow: Map<number, PositionsState["watched"][number]>;

  constructor(
    state: PositionsState = {
      watched: [],
      effects: Array(BANDS).fill(1),
      seen: 0,
      fittedAt: 0,
      checkedAt: 0,
      variances: [],
      slated: 0,
    },
  ) {
    this.state = state;
    this.#byRow = new Map(state.watched.map((arm) => [arm.row, arm]));
  }

  effect(slot: number): number {
    return this.state.effects[bandOf(slot)];
  }

  add({ row, since }: Entry, slot: number, weight: number, reward: number): void {
    if (slot > 0) this.state.seen++;
    if (this.state.seen === 0) return;
    this.state.slated += (Number(slot > 0) - this.state.slated) / Math.min(this.state.seen, 1000);
    let arm = this.#byRow.get(row);
    if (!arm) {
      if (this.#byRow.size === WATCHED_ARMS) return;
      arm = { row, since, cells: new Float64Array(2 * BANDS) };
      this.state.watched.push(arm);
      this.#byRow.set(row, arm);
    }
    if (arm.since !== since) Object.assign(arm, { since, cells: new Float64Array(2 * BANDS) });
    arm.cells[2 * bandOf(slot)] += weight;
    arm.cells[2 * bandOf(slot) + 1] += reward;
  }

  /** Restates rewards y as `factor` × y + `shift`. */
  rescale(factor: number, shift: number): void {
    for (const { cells } of this.state.watched) {
      for (let at = 0; at < cells.length; at += 2) cells[at + 1] = factor * cells[at + 1] + shift * cells[at];
    }
  }

  /** Fits qualities and effects in turn, when enough is new. `rewardSize` is that of a typical reward. */
  refit(rewardSize: number): void {
    const { state } = this;
    if (state.seen - state.fittedAt < clamp(state.seen / 20, 20, 5000)) return;
    state.fittedAt = state.seen;
    for (let round = 0; round < 20; round++) {
      const earned = new Float64Array(BANDS);
      const expected = new Float64Array(BANDS);
      for (const { cells } of state.watched) {
        let exposure = 0;
        let total = 0;
        for (let band = 0; band < BANDS; band++) {
          exposure += cells[2 * band] * state.effects[band];
          total += cells[2 * band + 1];
        }
        for (let band = 0; band < BANDS && exposure > 0; band++) {
          earned[band] += cells[2 * band + 1];
          expected[band] += (cells[2 * band] * total) / exposure;
        }
      }
      const imagined = PRIOR_REWARDS * rewardSize;
      const ratios: number[] = [];
      for (let band = 0; band < BANDS; band++) {
        ratios[band] =
          (Math.max(earned[band], 0) + imagined) / (Math.max(expected[band], 0) + imagined / (ratios[band - 1] ?? 1));
      }
      state.effects = ratios.map((ratio) => clamp(ratio / ratios[0], 0.01, 10));
    }
    state.variances = this.#variances(rewardSize);
  }

  /**
   * For each band, the variance that doubt about its effect and the next one's adds to a log rate. It keeps arms
   * changing places until the effects are known: arms that always keep their slots cannot be told from them.
   */
  doubts(): Float64Array {
    const { variances, slated } = this.state;
    const doubts = new Float64Array(BANDS);
    for (let band = 0; band < variances.length; band++)
      doubts[band] = DOUBT_WEIGHT * slated * Math.max(variances[band], variances[band + 1] ?? 0);
    return doubts;
  }

  #variances(rewardSize: number): number[] {
    const { watched, effects } = this.state;
    const information = effects.map(() => -1);
    for (const { cells } of watched) {
      const exposures = effects.map((effect, band) => cells[2 * band] * effect);
      const exposure = sum(exposures);
      const rewards = Math.max(0, sum(effects.map((_, band) => cells[2 * band + 1]))) / rewardSize;
      exposures.forEach((own, band) => {
        const share = own / exposure;
        if (own > 0) information[band] = Math.max(information[band], 0) + rewards * share * (1 - share);
      });
    }
    return information.map((each) => (each < 0 ? 0 : 1 / (PRIOR_REWARDS + each)));
  }
}
