import type { Ledger } from "../ledger/ledger.ts";
import { DAY_MS, MINUTE_MS } from "../ledger/time.ts";
import type { Alert, Diagnosis, MonitorName } from "./alert.ts";
import { rewardRateFell, rewardsStopped, trafficStopped } from "./flow.ts";
import * as health from "./health.ts";
import type { Scene } from "./scene.ts";
import { editWatch, pulseOf, type Watch, watchOf } from "./watch.ts";

/** Causes come before their symptoms, which stay quiet while the cause's alert is firing. */
const MONITORS: Record<MonitorName, (scene: Scene) => readonly Diagnosis[]> = {
  "queue-lag": health.queueLag,
  "traffic-stopped": trafficStopped,
  "rewards-stopped": rewardsStopped,
  "reward-rate-fell": rewardRateFell,
  "worse-than-holdout": health.worseThanHoldout,
  "late-rewards": health.lateRewards,
  "orphaned-rewards": health.orphanedRewards,
  "dead-letters": health.deadLetters,
  "learning-failed": health.learningFailed,
  "runaway-field": health.runawayField,
  "storage-full": health.storageFull,
};

const CHECK_MS = 5 * MINUTE_MS;
const WATCHED_IDLE_MS = 4 * DAY_MS;
const FEWEST_JUDGED = 50;
const MOST_PAST = 50;

/** Checks grow rarer while nothing arrives, and then stop, so that an idle scenario costs nothing. */
export function nextCheck(ledger: Ledger): number {
  const { checked, pulse, active } = watchOf(ledger);
  if (pulseOf(ledger) !== pulse) return checked + CHECK_MS;
  const idle = checked - active;
  return idle > WATCHED_IDLE_MS ? Infinity : checked + Math.max(CHECK_MS, idle / 4);
}

function takeRewards({ head }: Ledger, watch: Watch): Scene["rewards"] {
  const { joined, late, orphaned } = head.rewards;
  const [all, before] = [joined + late + orphaned, watch.judged];
  if (all - before.all < FEWEST_JUDGED) return undefined;
  watch.judged = { all, late, orphaned };
  return { all: all - before.all, late: late - before.late, orphaned: orphaned - before.orphaned };
}

/** Runs every monitor, and returns the alerts that have started or ended. */
export function check(ledger: Ledger, now: number, deadLetters: number): Alert[] {
  const watch = editWatch(ledger);
  if (pulseOf(ledger) !== watch.pulse) watch.active = now;
  watch.pulse = pulseOf(ledger);
  watch.checked = now;
  const scene: Scene = { ledger, watch, now, deadLetters, rewards: takeRewards(ledger, watch) };
  const { name: scenario, epoch } = ledger.head;
  const time = new Date(now).toISOString();

  const changes: Alert[] = [];
  for (const monitor of Object.keys(MONITORS) as MonitorName[]) {
    for (const { subject, problem } of MONITORS[monitor](scene)) {
      const open = watch.firing.find((alert) => alert.monitor === monitor && alert.subject === subject);
      if (problem !== null && !open) {
        const id = [epoch, now, changes.length].map((part) => part.toString(36)).join("-");
        const alert = { id, scenario, monitor, subject, message: problem, started: time };
        watch.firing.push(alert);
        changes.push(alert);
      } else if (problem === null && open) {
        const ended = { ...open, ended: time };
        watch.firing = watch.firing.filter((alert) => alert !== open);
        watch.past = [ended, ...watch.past].slice(0, MOST_PAST);
        changes.push(ended);
      }
    }
  }
  watch.before = { learned: ledger.head.learned, failed: ledger.head.pipeline.failed };
  return changes;
}
