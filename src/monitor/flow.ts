/** Monitors of traffic and rewards. Each compares with the same hours of earlier days, so that night is not an outage. */

import { formatPercent } from "../core/format.ts";
import { sum } from "../core/maths.ts";
import { noiseOf } from "../ledger/counts/noise.ts";
import { DECISIONS, REWARD, timelineOf, totalBetween } from "../ledger/counts/timeline.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../ledger/time.ts";
import { type Diagnosis, duration, type MonitorName, UNSURE, WELL } from "./alert.ts";
import type { Scene } from "./scene.ts";

const SHORTEST_SILENCE_MS = 15 * MINUTE_MS;
/** Silence means something only where this many were due. Visits come in bursts, so the bar for requests is high. */
const MISSED_REQUESTS = 100;
const MISSED_REWARDS = 30;
const DECISIONS_WITHOUT_ANY_REWARD = 10_000;

const SPANS_MS = [1, 2, 4, 8, 24, 72].map((hours) => hours * HOUR_MS);
const USUAL_REWARDS = 100;
const FALLEN = 0.6;
const RECOVERED = 0.75;
const DEVIATIONS = 3;

function isFiring({ watch }: Scene, ...monitors: MonitorName[]): boolean {
  return watch.firing.some(({ monitor }) => monitors.includes(monitor));
}

/** Whole days to step back by, to reach earlier spans that start at the same hour and that the scenario lived through. */
function earlierDays({ ledger }: Scene, from: number, until: number): number[] {
  const { first } = timelineOf(ledger);
  return [1, 2, 3, 4, 5, 6, 7]
    .map((days) => days * DAY_MS)
    .filter((back) => from - back >= first && until - back <= from);
}

/** A cautious count of the decisions that a span usually has. */
function usualDecisions(scene: Scene, from: number, until: number): number {
  const { ledger, now } = scene;
  const timeline = timelineOf(ledger);
  const before = (span: number): number => totalBetween(timeline, DECISIONS, from - span, from, now);
  if (until - from >= DAY_MS) {
    const week = 7 * DAY_MS;
    const lastWeek =
      from - week >= timeline.first
        ? totalBetween(timeline, DECISIONS, from - week + HOUR_MS, until - week - HOUR_MS, now)
        : Infinity;
    return Math.min(lastWeek, (before(week) * (until - from)) / week);
  }
  const inHour = (hour: number): number => totalBetween(timeline, DECISIONS, hour * HOUR_MS, (hour + 1) * HOUR_MS, now);
  const days = earlierDays(scene, from - HOUR_MS, from).map((back) => {
    let total = 0;
    for (let hour = Math.floor((from - back) / HOUR_MS); hour * HOUR_MS < until - back; hour++) {
      const overlap = Math.min(until - back, (hour + 1) * HOUR_MS) - Math.max(from - back, hour * HOUR_MS);
      // An hour in which a site opens or closes counts as closed.
      total += (overlap / HOUR_MS) * Math.min(inHour(hour - 1), inHour(hour), inHour(hour + 1));
    }
    return total;
  });
  // On its first day, a scenario has only the last hour to go by.
  if (days.length === 0) return (before(HOUR_MS) * Math.min(until - from, HOUR_MS)) / HOUR_MS / 2;
  // The same weekday has a veto, for sites that rest at weekends.
  return Math.min(days.toSorted((a, b) => a - b)[days.length >> 1], days[6] ?? Infinity);
}

export function trafficStopped(scene: Scene): readonly Diagnosis[] {
  const { lastDecision, requests, decisions } = scene.ledger.head;
  if (lastDecision === undefined) return UNSURE;
  const alert = scene.watch.firing.find(({ monitor }) => monitor === "traffic-stopped");
  if (alert) return lastDecision > Date.parse(alert.started) - SHORTEST_SILENCE_MS ? WELL : UNSURE;
  const silence = scene.now - lastDecision;
  if (silence < SHORTEST_SILENCE_MS || isFiring(scene, "queue-lag")) return UNSURE;
  const missed = usualDecisions(scene, lastDecision, scene.now) * Math.min(1, requests / decisions);
  if (!(missed >= MISSED_REQUESTS)) return UNSURE;
  const problem = `No decision for ${duration(silence)}, when at least ${Math.round(missed)} requests were expected. Check that the page still calls the service.`;
  return [{ problem }];
}

export function rewardsStopped(scene: Scene): readonly Diagnosis[] {
  const { ledger, now, watch } = scene;
  const { lastReward, decisions, rewards } = ledger.head;
  const alert = watch.firing.find(({ monitor }) => monitor === "rewards-stopped");
  if (alert) return (lastReward ?? 0) > Date.parse(alert.started) - SHORTEST_SILENCE_MS ? WELL : UNSURE;
  const timeline = timelineOf(ledger);
  const since = lastReward ?? timeline.first;
  // Under a long window, a backend may report once a day.
  const patience = Math.max(SHORTEST_SILENCE_MS, Math.min(1000 * ledger.settings.reward.windowSeconds, 25 * HOUR_MS));
  if (now - since < patience || isFiring(scene, "queue-lag")) return UNSURE;
  const unrewarded = totalBetween(timeline, DECISIONS, since, now, now);
  const usualShare = Math.min(1, rewards.joined / Math.max(1, decisions - unrewarded));
  const missed = (unrewarded * usualShare) / Math.max(1, noiseOf(ledger).dispersion);
  const stopped =
    rewards.joined === 0
      ? unrewarded >= DECISIONS_WITHOUT_ANY_REWARD
      : rewards.joined >= MISSED_REWARDS && missed >= MISSED_REWARDS;
  const problem = `No reward for ${duration(now - since)}, over ${unrewarded} decisions. Check that clicks or purchases are still reported.`;
  return stopped ? [{ problem }] : UNSURE;
}

/** Judges the shortest span of whole hours, all with closed windows, that usually has enough rewards to tell. */
export function rewardRateFell(scene: Scene): readonly Diagnosis[] {
  const { ledger, now, watch } = scene;
  if (isFiring(scene, "queue-lag", "rewards-stopped")) return UNSURE;
  const timeline = timelineOf(ledger);
  const noise = noiseOf(ledger);
  const until = Math.floor((now - 1000 * ledger.settings.reward.windowSeconds - MINUTE_MS) / HOUR_MS) * HOUR_MS;
  const explained = watch.past.find(({ monitor }) => monitor === "reward-rate-fell" || monitor === "rewards-stopped");

  for (const span of SPANS_MS) {
    const from = until - span;
    if (from < Date.parse(explained?.ended ?? "")) break;
    const days = earlierDays(scene, from, until);
    const firstDay = span === HOUR_MS ? [span, 2 * span].filter((back) => from - back >= timeline.first) : [];
    const [current, usual] = [[0], days.length > 0 ? days : firstDay].map((steps) => {
      const [decisions, reward] = [DECISIONS, REWARD].map((place) =>
        sum(steps.map((back) => totalBetween(timeline, place, from - back, until - back, now))),
      );
      return { trials: decisions / noise.dispersion, rate: (reward / decisions - noise.floor) / noise.span };
    });
    if (!(usual.rate * Math.min(current.trials, usual.trials) >= USUAL_REWARDS)) continue;
    // The hours just before are no yardstick for the end of a fall, since they soon belong to it.
    if (current.rate >= RECOVERED * usual.rate)
      return days.length > 0 || current.rate > usual.rate / RECOVERED ? WELL : UNSURE;
    const bar = FALLEN * usual.rate;
    const deviation = Math.sqrt(bar / current.trials + (FALLEN * bar) / usual.trials);
    if (current.rate > bar - DEVIATIONS * deviation) return UNSURE;
    const problem = `Over ${duration(span)}, the reward rate was ${formatPercent(1 - current.rate / usual.rate, 0)} below its usual level. Check recent changes to the page and the arms.`;
    return [{ problem }];
  }
  return UNSURE;
}
