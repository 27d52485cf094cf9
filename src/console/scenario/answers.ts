/** A scenario's numbers in plain words. Nothing here claims more than its interval does. */

import { plural } from "../../core/format.ts";
import { sum } from "../../core/maths.ts";
import type { Overview } from "../../insight/overview.ts";
import { chance, count, liftRange, rateFormat, span, wholePercent } from "../format.ts";
import type { Tone } from "../parts/layout.tsx";

export interface Answer {
  readonly tone: Tone;
  readonly headline: string;
  readonly detail: string;
}

export function isItHelping({ lift, settings, decisions, requests }: Overview): Answer {
  const { verdict, estimate, policy, holdout } = lift;
  if (decisions === 0) {
    const detail =
      requests > 0
        ? "Requests have come, but no choice has been reported as seen."
        : "Add the snippet to your site, and results will appear here.";
    return { tone: "plain", headline: "Waiting for visitors", detail };
  }
  if (settings.holdout === 0 && holdout.decisions === 0) {
    return {
      tone: "plain",
      headline: "There is nothing to compare with",
      detail: "This scenario has no holdout, so its lift cannot be measured. Add one in its settings.",
    };
  }
  if (verdict === "too-little-data") {
    return {
      tone: "plain",
      headline: "Too little data to say",
      detail: `The holdout has had ${plural(holdout.decisions, "decision")}. A comparison needs dozens of its visitors, and some rewards.`,
    };
  }
  const rate = rateFormat(settings.reward);
  const rates = `The reward rate is ${rate(policy.rate ?? 0)}, against the holdout's ${rate(holdout.rate ?? 0)}.`;
  const range = lift.interval[0] === null ? "" : ` The true lift is very likely ${liftRange(lift)}.`;
  if (verdict === "unclear")
    return {
      tone: "info",
      headline: "No clear difference yet",
      detail: `${rates} That gap could still be luck.${range}`,
    };
  const size = estimate === null ? "" : `${wholePercent(Math.abs(estimate))} `;
  return verdict === "better"
    ? { tone: "good", headline: `It is helping: ${size}more reward`, detail: rates + range }
    : { tone: "bad", headline: `It is hurting: ${size}less reward`, detail: rates + range };
}

export function whichWins({ contest, newLeader, itemCount, learned, decisions, settings }: Overview): Answer {
  if (!contest) {
    return itemCount > 0
      ? {
          tone: "plain",
          headline: "Each item has its own",
          detail: "Arms compete within their item. Search below for an item to see its leader.",
        }
      : { tone: "plain", headline: "There is no contest", detail: "Add a second arm to compare." };
  }
  if (contest.verdict === "too-little-data") {
    const wait = span(Math.min(600, settings.reward.windowSeconds));
    return {
      tone: "plain",
      headline: "Too early to say",
      detail:
        learned === 0 && decisions > 0
          ? `A decision is first learned from after ${wait}.`
          : "There have been too few rewards to rank the arms.",
    };
  }
  if (newLeader) {
    const detail = `Over the scenario's whole life ${contest.arm} has done best, but lately ${newLeader} has clearly done better.`;
    return { tone: "info", headline: `${newLeader} has taken the lead`, detail };
  }
  const odds = `${chance(contest.chanceBest)} likely to be the best single arm for everyone`;
  return contest.verdict === "winner"
    ? { tone: "good", headline: `${contest.arm} wins`, detail: `It is ${odds}.` }
    : { tone: "info", headline: `${contest.arm} leads`, detail: `It is ${odds}, which is not yet proof.` };
}

const TELLING_LIFT = 0.1;

export function isThereEnough({ lift, decisions, rewards, contest, day, created, settings }: Overview): Answer {
  const seen = `${plural(decisions, "decision")} and ${plural(rewards.joined, "reward")} so far.`;
  const { verdict, difference, holdout } = lift;
  if (verdict === "better" || verdict === "worse" || (settings.holdout === 0 && contest?.verdict === "winner")) {
    return { tone: "good", headline: "Yes", detail: `${seen} The result holds however often you look.` };
  }
  if (!difference || !holdout.rate || holdout.rate < 0) return { tone: "plain", headline: "Not yet", detail: seen };
  const margin = (difference.interval[1] - difference.estimate) / holdout.rate;
  if (margin <= TELLING_LIFT / 2) return { tone: "info", headline: "Yes: any lift is small", detail: seen };
  // A margin shrinks with the square root of the traffic.
  const target = Math.max(TELLING_LIFT, Math.abs(lift.estimate ?? 0));
  const more = decisions * ((margin / target) ** 2 - 1);
  const perSecond = sum(day.decisions) / Math.min(86_400, (Date.now() - Date.parse(created)) / 1000);
  const wait = perSecond > 0 ? `, about ${span(Math.max(60, more / perSecond))} at today's traffic` : "";
  const outlook =
    more > 0
      ? ` To confirm a change of ${wholePercent(target)} would take roughly ${count(Number(more.toPrecision(1)))} more decisions${wait}.`
      : "";
  return { tone: "plain", headline: "Not yet", detail: seen + outlook };
}
