import { Learner, type LearnerSetup, type LearnerState } from "../core/learner.ts";
import type { Observation } from "../core/observation.ts";
import type { Scorer } from "../core/scorer.ts";

/** Why imported history was dropped: live data showed it to be wrong, or became plentiful enough to do without it. */
export type Ruling = "contradicted" | "outgrown";

interface ProbationState {
  /** The decisions that the history stands for, and the rows of its arms. */
  imported: number;
  rows: number[];
  /** Live decisions since the latest import, and the squared errors of their predictions. */
  live: number;
  errors: number;
  /** By how much the history has made squared errors worse since it last did no harm, and that sum's variance. */
  harm: number;
  variance: number;
}

export interface SavedProbation {
  readonly learner: LearnerState;
  readonly state: ProbationState;
}

/** Standard deviations of harm that convict. The sum starts again from zero many times, so this is more than usual. */
const CONVICTING = 3;
/** History goes once live decisions are this many times its own, or this many for each of its arms. */
const OUTGROWN = 5;
const LIVE_PER_ARM = 10_000;
const STEP = 100;

function predicted(scorer: Scorer, { context, chosen }: Observation): number {
  scorer.setContext(context);
  return scorer.estimates([chosen])[0].mean;
}

/**
 * Keeps imported history on trial, beside a learner that has never seen it. Both predict each live reward before they
 * learn it, and the second takes over if it predicts better. No test can catch history that only runs down an arm,
 * since that arm is then not shown; so history also expires, which bounds what it can cost.
 */
export class Probation {
  /** It has learned from live data alone. */
  readonly learner: Learner;
  readonly #state: ProbationState;

  private constructor(learner: Learner, state: ProbationState) {
    this.learner = learner;
    this.#state = state;
  }

  /** Call it before `serving` learns any history. */
  static begin(serving: Learner, setup: LearnerSetup): Probation {
    const state = { imported: 0, rows: [], live: 0, errors: 0, harm: 0, variance: 0 };
    return new Probation(Learner.load(serving.save().slice(), setup), state);
  }

  static load({ learner, state }: SavedProbation, setup: LearnerSetup): Probation {
    return new Probation(Learner.resume(learner, setup), state);
  }

  /** To be packed before it next learns. */
  save(): SavedProbation {
    return { learner: this.learner.state(), state: this.#state };
  }

  /** Teaches history to the serving learner. */
  admit(serving: Learner, history: readonly Observation[]): void {
    const state = this.#state;
    serving.learn(history);
    state.imported += history.reduce((sum, { weight }) => sum + weight, 0);
    state.rows = [...new Set([...state.rows, ...history.map(({ chosen }) => chosen.row)])];
    [state.live, state.errors] = [0, 0];
  }

  /** Teaches live observations to both. After a ruling, `learner` is the one to serve. */
  learn(serving: Learner, batch: readonly Observation[]): Ruling | undefined {
    const state = this.#state;
    let convicted = false;
    for (let start = 0; start < batch.length; start += STEP) {
      const step = batch.slice(start, start + STEP);
      if (!convicted) {
        convicted = this.#convicts(serving.scorer(), step);
        serving.learn(step);
      }
      this.learner.learn(step);
    }
    if (convicted) return "contradicted";
    return state.live >= Math.min(OUTGROWN * state.imported, LIVE_PER_ARM * state.rows.length) ? "outgrown" : undefined;
  }

  #convicts(warm: Scorer, step: readonly Observation[]): boolean {
    const state = this.#state;
    const cold = this.learner.scorer();
    let [harm, variance, gaps] = [0, 0, 0];
    for (const observation of step) {
      const { weight, reward, slot } = observation;
      state.live += weight;
      // Estimates are for the first slot.
      if (slot > 0) continue;
      const [withHistory, without] = [predicted(warm, observation), predicted(cold, observation)];
      const difference = (withHistory - without) * (weight * (withHistory + without) - 2 * reward);
      harm += difference;
      variance += difference ** 2;
      gaps += weight * (withHistory - without) ** 2;
      state.errors += (reward - weight * withHistory) ** 2;
    }
    // A run without a single click has no spread of its own, so the spread of all live rewards is a floor.
    variance = Math.max(variance, (4 * gaps * state.errors) / Math.max(1, state.live));
    state.harm = Math.max(0, state.harm + harm);
    state.variance = state.harm > 0 ? state.variance + variance : 0;
    return state.harm > CONVICTING * Math.sqrt(state.variance);
  }
}
