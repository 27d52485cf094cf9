import { Learner, type LearnerState } from "../core/learner.ts";
import type { Observation } from "../core/observation.ts";
import { observe } from "../core/observe.ts";
import type { PolicySettings } from "../core/policies/policy.ts";
import { endProbation } from "../history/import.ts";
import { outcomeOf, type Place, pagesOf, WEIGHT_BITS, WEIGHT_STEPS } from "../ledger/book.ts";
import { reconfigure } from "../ledger/configure.ts";
import type { Duty } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { pastDecision, workOf } from "../ledger/teach.ts";
import { type Cursor, placesFrom, RowReader, START } from "./rows.ts";

/** A deployed object cannot time itself, so a step is bounded by counts. */
const STEP_CHOICES = 4_000;
const JOB = "retrain/job";
const LEARNER = "retraining";

interface Job {
  readonly state: "running" | "done" | "failed" | "cancelled";
  readonly policy: string;
  /** The policy that was serving at the start. */
  readonly replaces: string;
  readonly cursor: Cursor;
  readonly choices: number;
  readonly total: number;
  readonly reason?: string;
}

export interface Retraining {
  readonly state: Job["state"] | "none";
  readonly policy?: PolicySettings;
  readonly choices?: number;
  /** From 0 to 1. It may jump at the end, since choices that have left the log are counted in. */
  readonly progress?: number;
  readonly reason?: string;
}

function jobOf({ records }: Ledger): Job | undefined {
  return records.read<Job>(JOB);
}

function saveJob({ records }: Ledger, job: Job): void {
  records.write(JOB, job);
  if (job.state !== "running") records.delete(LEARNER);
}

export function retrainingOf(ledger: Ledger): Retraining {
  const job = jobOf(ledger);
  if (!job) return { state: "none" };
  const { state, choices, total, reason } = job;
  const progress = state === "done" ? 1 : Math.min(0.99, choices / Math.max(1, total));
  return { state, policy: JSON.parse(job.policy), choices, progress, reason };
}

/** Replaces any retraining that is running. */
export function startRetraining(ledger: Ledger, policy: PolicySettings): void {
  const { head, settings, records } = ledger;
  records.write(LEARNER, new Learner({ ...ledger.setup, policy }, head.epoch).state());
  const policies = { policy: JSON.stringify(policy), replaces: JSON.stringify(settings.policy) };
  saveJob(ledger, { state: "running", ...policies, cursor: START, choices: 0, total: head.learned });
}

export function stopRetraining(ledger: Ledger, state: "cancelled" | "failed", reason?: string): void {
  const job = jobOf(ledger);
  if (job?.state === "running") saveJob(ledger, { ...job, state, reason });
}

/** Exactly what the serving learner has been taught of a choice, so that its later instalments suit the new one too. */
function taughtOf({ catalogue }: Ledger, place: Place, reader: RowReader): Observation | undefined {
  const { page, pack, line, index } = place;
  const weight = (page.marks[index] & WEIGHT_BITS) / WEIGHT_STEPS;
  const excess = outcomeOf(place)?.taught ?? 0;
  const detail = weight > 0 || excess !== 0 ? reader.detail(place) : null;
  if (!detail) return undefined;
  const instalment = { weight, reward: weight * pack.defaultReward + excess, taught: 0 };
  return observe(catalogue, pastDecision(pack, line, detail), index - line.first, instalment);
}

/** One step's observations. The end is the first book that has taught nothing yet: the new learner gets that one live. */
function readStep(ledger: Ledger, from: Cursor): { observations: Observation[]; next?: Cursor } {
  const reader = new RowReader(ledger);
  const observations: Observation[] = [];
  let work = 0;
  for (const [place, next] of placesFrom(ledger, from)) {
    if (place.page.rung === 0 && pagesOf(place.book).every(({ rung }) => rung === 0)) break;
    if (work >= STEP_CHOICES) return { observations, next };
    work += workOf(place.page, place.pack) / place.page.marks.length;
    const observation = taughtOf(ledger, place, reader);
    if (observation) observations.push(observation);
  }
  return { observations };
}

/** Takes a running retraining one step on. The last step switches to the new model. */
function retrainStep(ledger: Ledger): void {
  const job = jobOf(ledger) as Job;
  const { settings, records } = ledger;
  if (JSON.stringify(settings.policy) !== job.replaces) {
    stopRetraining(ledger, "cancelled", "the scenario's policy was changed meanwhile");
    return;
  }
  const policy: PolicySettings = JSON.parse(job.policy);
  const learner = Learner.resume(records.read(LEARNER) as LearnerState, { ...ledger.setup, policy });
  const { observations, next } = readStep(ledger, job.cursor);
  learner.learn(observations);
  const choices = job.choices + observations.length;
  if (next) {
    records.write(LEARNER, learner.state());
    saveJob(ledger, { ...job, cursor: next, choices });
  } else if (choices === 0) {
    stopRetraining(ledger, "failed", "the log has no choice to learn from yet, so the model was kept");
  } else {
    ledger.replaceLearner(learner);
    reconfigure(ledger, { ...settings, policy }, ledger.catalogue);
    endProbation(ledger, "retrained");
    saveJob(ledger, { ...job, state: "done", choices });
  }
}

export const retraining: Duty = {
  next: (ledger, now) => (retrainingOf(ledger).state === "running" ? now : Infinity),
  run(keeper) {
    try {
      keeper.write(retrainStep);
    } catch (error) {
      // If the store is at fault this fails too, and the step is tried again.
      keeper.write((ledger) => stopRetraining(ledger, "failed", "a step threw an error; the Worker's log has it"));
      throw error;
    }
  },
};
