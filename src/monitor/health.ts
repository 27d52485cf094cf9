/** Monitors of results and of the pipeline. Each ends at a milder level than it starts at, so that none flaps. */

import { formatPercent } from "../core/format.ts";
import { quote } from "../core/input.ts";
import type { Lift } from "../core/lift.ts";
import { LIMITS } from "../core/limits.ts";
import { firstAppointment } from "../ledger/agenda.ts";
import { liftOf } from "../ledger/counts/lift.ts";
import { studyOf } from "../ledger/counts/study.ts";
import { MINUTE_MS } from "../ledger/time.ts";
import { type Diagnosis, duration, type MonitorName, UNSURE, WELL } from "./alert.ts";
import type { Scene } from "./scene.ts";

const LONG_LAG_MS = 2 * MINUTE_MS;
const MANY = 0.2;
const NEARLY_FULL = 0.8;

function judge(level: number, starts: number, ends: number, problem: string): readonly Diagnosis[] {
  if (level >= starts) return [{ problem }];
  return level < ends ? WELL : UNSURE;
}

/** Ends the alerts of subjects that are no longer among these. */
function gone({ watch }: Scene, name: MonitorName, subjects: readonly string[]): Diagnosis[] {
  return watch.firing
    .filter(({ monitor, subject }) => monitor === name && subject !== undefined && !subjects.includes(subject))
    .map(({ subject }) => ({ subject, problem: null }));
}

export function queueLag({ ledger, now }: Scene): readonly Diagnosis[] {
  const { watermark, behind } = ledger.head;
  const { reached, marked = 0, lag } = watermark;
  // A stalled queue delivers nothing to measure. What shows is that the object's own marker has not come back.
  const stalled = marked > reached ? now - (firstAppointment(ledger.store)?.due ?? now) : 0;
  const latest = now - (reached + lag) < 10 * MINUTE_MS ? lag : 0;
  const worst = Math.max(stalled, latest, behind ? behind.forMs + now - behind.at : 0);
  const problem = `Events are about ${duration(worst)} behind. Decisions go on, and learning waits for the queue. Check its consumer.`;
  return judge(worst, LONG_LAG_MS, LONG_LAG_MS / 4, problem);
}

export function worseThanHoldout(scene: Scene): readonly Diagnosis[] {
  const { events, ...total } = liftOf(scene.ledger);
  const { holdout, serve, reward } = scene.ledger.settings;
  const find = ({ difference, estimate }: Lift, subject?: string): Diagnosis[] => {
    if (!difference || holdout === 0 || serve === "control") return [{ subject, problem: null }];
    // Of an event that costs, such as a refund, more is worse.
    const costs = subject !== undefined && Number(reward.events?.[subject].value) < 0;
    const shortfall = (costs ? 1 : -1) * difference.estimate;
    const margin = difference.interval[1] - difference.estimate;
    if (shortfall <= margin) return shortfall < margin / 2 ? [{ subject, problem: null }] : [];
    const size = estimate === null ? "" : `${formatPercent(Math.abs(estimate), 0)} `;
    const what = subject === undefined ? "reward" : `of the event ${quote(subject)}`;
    const problem = `The policy gets ${size}${costs ? "more" : "less"} ${what} than the holdout, beyond chance. Check what the reward favours, or serve only the control.`;
    return [{ subject, problem }];
  };
  const each = Object.entries(events).flatMap(([event, lift]) => find(lift, event));
  return [...find(total), ...each, ...gone(scene, "worse-than-holdout", Object.keys(events))];
}

function manyRewards({ rewards }: Scene, kind: "late" | "orphaned", meaning: string): readonly Diagnosis[] {
  if (!rewards) return UNSURE;
  const share = rewards[kind] / rewards.all;
  const problem = `${formatPercent(share, 0)} of the last ${rewards.all} rewards ${meaning}`;
  return judge(share, MANY + 1 / Math.sqrt(rewards.all), MANY / 2, problem);
}

export function lateRewards(scene: Scene): readonly Diagnosis[] {
  return manyRewards(scene, "late", "came after their window, and were not learned from. Lengthen the window.");
}

export function orphanedRewards(scene: Scene): readonly Diagnosis[] {
  return manyRewards(scene, "orphaned", "matched no decision. Check the event or user ids that are sent with them.");
}

export function deadLetters({ deadLetters: count }: Scene): readonly Diagnosis[] {
  return judge(count, 1, 1, `The queue gave up on ${count} of this scenario's messages. They are kept; replay them.`);
}

export function learningFailed({ ledger: { head }, watch: { before } }: Scene): readonly Diagnosis[] {
  const failed = head.pipeline.failed - (before?.failed ?? 0);
  const problem = `The policy threw an error on ${failed} choices, which were not learned from. The Worker's log has the details.`;
  if (failed > 0) return [{ problem }];
  return head.learned > (before?.learned ?? 0) ? WELL : UNSURE;
}

export function runawayField(scene: Scene): readonly Diagnosis[] {
  const paths = studyOf(scene.ledger).census.fields.flatMap(({ path, runaway }) => (runaway ? path : []));
  const found = paths.map((path) => ({
    subject: path,
    problem: `The context field ${quote(path)} has a new value in nearly every request, like an id or a time, so nothing can be learned from it. Leave it out, or send a coarser value.`,
  }));
  return [...found, ...gone(scene, "runaway-field", paths)];
}

export function storageFull({ ledger }: Scene): readonly Diagnosis[] {
  const share = ledger.store.bytes() / LIMITS.storageBytes;
  const problem = `Storage is ${formatPercent(share, 0)} full. At the limit the oldest decisions go, even if their window is open. Lower log.days or log.megabytes.`;
  return judge(share, NEARLY_FULL, NEARLY_FULL - 0.1, problem);
}
