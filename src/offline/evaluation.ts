import { formatPercent } from "../core/format.ts";
import { InputError, quote } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { LEAST_PROBABILITY, type LoggedEvent, positionOf } from "../wire/event.ts";
import { type Appraisal, Candidate, type Figure, withinRange } from "./candidate.ts";
import { Differences } from "./differences.ts";
import type { FieldReport } from "./field.ts";
import { type PolicyName, policyLabel } from "./policy-name.ts";
import type { Interval } from "./ratio.ts";
import type { ReplayOptions } from "./replay.ts";
import { RewardModel } from "./reward-model.ts";
import { targetOf } from "./targets.ts";

export interface EvaluateOptions extends ReplayOptions {
  /** `logged`, `always:ARM`, or any policy. */
  readonly policies: readonly PolicyName[];
}

export interface PolicyResult extends Appraisal {
  /** Its reward less the log's own. */
  readonly versusLogged: Figure;
}

export interface EvaluationReport {
  readonly events: number;
  readonly rewardSum: number;
  /** In the order asked. */
  readonly results: readonly PolicyResult[];
  /** The policy that beats every other supported one beyond doubt, if there is one. */
  readonly best: string | null;
  readonly verdict: string;
  readonly notes: readonly string[];
  readonly fields: readonly FieldReport[];
}

const MOST_POLICIES = 100;
const ARMS_NAMED = 20;

/** Estimates what other policies would have earned on a log, one event at a time, in constant memory. */
export class Evaluation {
  readonly #options: EvaluateOptions;
  /** Those asked for, then the log's own policy. */
  readonly #candidates: Candidate[];
  readonly #differences: Differences;
  readonly #model = new RewardModel();
  readonly #firstArms = new Set<string>();
  readonly #seen: Interval = [0, 0];
  #open: LoggedEvent[] = [];
  #events = 0;
  #rewardSum = 0;
  #brokenSlates = 0;

  constructor(options: EvaluateOptions) {
    const { policies } = options;
    if (!Array.isArray(policies) || policies.length === 0 || policies.length > MOST_POLICIES) {
      throw new InputError(`policies must list from 1 to ${MOST_POLICIES} policies, such as "logged" or "always:ARM"`);
    }
    this.#options = options;
    this.#candidates = [...policies, "logged"].map(
      (policy) => new Candidate(policyLabel(policy), targetOf(policy, options)),
    );
    this.#differences = new Differences(this.#candidates);
  }

  add(event: LoggedEvent): void {
    this.#check(event);
    const last = this.#open.at(-1);
    const position = positionOf(event);
    const isLater = event.item !== undefined || position > (last?.slot ?? 0);
    const sameDecision = event.id !== undefined && event.id === last?.id && isLater;
    if (!sameDecision || this.#open.length === LIMITS.choicesPerDecision) this.#close();
    if (position > 0 && position !== this.#open.length) this.#brokenSlates++;

    const arms = event.eligible ?? this.#options.arms;
    this.#model.setContext(event.context);
    for (const candidate of this.#candidates) candidate.add(event, arms, this.#model, sameDecision && position > 0);
    this.#open.push(event);
    this.#events++;
    this.#rewardSum += event.reward;
    this.#seen[0] = Math.min(this.#seen[0], event.reward);
    this.#seen[1] = Math.max(this.#seen[1], event.reward);
    if (this.#firstArms.size <= ARMS_NAMED) this.#firstArms.add(event.arm);
  }

  /** The report so far. Ask between decisions, not between the slots of one. */
  report(): EvaluationReport {
    this.#close();
    if (this.#events === 0) throw new InputError("the log has no events");
    const appraisals = this.#candidates.map((candidate) => candidate.appraise(this.#range()));
    const logged = appraisals.length - 1;
    const results = appraisals.slice(0, logged).map((appraisal, i) => ({
      ...withinRange(appraisal, this.#range()),
      versusLogged: this.#differences.between(i, logged, appraisals),
    }));
    const totals = { events: this.#events, rewardSum: this.#rewardSum };
    return {
      ...totals,
      results,
      ...this.#rank(appraisals.slice(0, logged)),
      notes: this.#notes(results),
      fields: this.#model.fields(),
    };
  }

  /** The readers have checked a file's events; this is the little that a program's own must meet. */
  #check({ arm, probability, reward, weight = 1, eligible }: LoggedEvent): void {
    const { min, max, open } = this.#options.reward ?? { min: 0, max: 0, open: true };
    const [least, most] = open ? [-LIMITS.rewardMagnitude, LIMITS.rewardMagnitude] : [min, max];
    let fault: string | undefined;
    if (typeof arm !== "string") fault = "arm must be text";
    else if (!isWithin(probability, LEAST_PROBABILITY, 1)) fault = "probability must be a number above 0 and at most 1";
    else if (!isWithin(reward, least, most)) fault = `reward must be a number from ${least} to ${most}`;
    else if (!isWithin(weight, Number.MIN_VALUE, 1e12)) fault = "weight must be a number above 0";
    else if (eligible && !eligible.some(({ id }) => id === arm)) fault = "arm must be one of the eligible arms";
    if (fault) throw new InputError(`event ${this.#events + 1}: ${fault}`);
  }

  /** Nothing learns from a decision until all its slots have been judged. */
  #close(): void {
    const events = this.#open;
    if (events.length === 0) return;
    this.#open = [];
    const size = events.reduce((sum, { weight = 1 }) => sum + weight, 0);
    this.#differences.add();
    for (const candidate of this.#candidates) {
      candidate.close(size);
      candidate.target.learn?.(events);
    }
    for (const event of events) this.#model.learn(event);
  }

  /** Where a reward may lie: as far as any has gone. Until one differs from 0, the declared range, or 0 to 1. */
  #range(): Interval {
    const { min = 0, max = 1 } = this.#options.reward ?? {};
    return this.#seen[0] < this.#seen[1] ? this.#seen : [min, max];
  }

  #rank(results: readonly Appraisal[]): Pick<EvaluationReport, "best" | "verdict"> {
    const ranked = results.map((_, i) => i).filter((i) => results[i].supported);
    const left = results.filter(({ supported }) => !supported).map(({ policy }) => policy);
    const refusal = left.length > 0 ? `The log cannot support ranking ${left.join(", ")}.` : "";
    if (ranked.length < 2) return { best: null, verdict: refusal || "There is only one policy, so nothing to rank." };
    const top = ranked.reduce((a, b) => (Number(results[b].estimate) > Number(results[a].estimate) ? b : a));
    const rivals = ranked
      .filter((i) => i !== top && !(Number(this.#differences.between(top, i, results).interval?.[0]) > 0))
      .map((i) => results[i].policy);
    const { policy } = results[top];
    const verdict =
      rivals.length === 0
        ? `${policy} would have earned the most${left.length > 0 ? " of those that can be ranked" : ""}.`
        : `No clear winner: the log cannot tell ${policy} from ${rivals.join(", ")}.`;
    return { best: rivals.length === 0 ? policy : null, verdict: `${verdict} ${refusal}`.trim() };
  }

  #notes(results: readonly PolicyResult[]): string[] {
    const notes = this.#candidates.flatMap(({ label, target, asked }) =>
      target.only !== undefined && asked > 0 && asked < this.#events
        ? `${label}: the arm was eligible for ${formatPercent(asked / this.#events)} of choices; the rest are taken as logged.`
        : [],
    );
    if (this.#candidates.some(({ target }) => target.learn)) {
      notes.push("Learning policies learn from every earlier event, so they gain from the log's exploring as well.");
    }
    if (results.some(({ estimate }) => estimate === null)) {
      const arms = [...this.#firstArms].map((id, i) => (i < ARMS_NAMED ? quote(id) : "…"));
      notes.push(`The log's arms are ${arms.join(", ")}.`);
    }
    if (this.#brokenSlates > 0) {
      notes.push(`${this.#brokenSlates} choices follow a slot that is not in the log; that slot is taken as logged.`);
    }
    return notes;
  }
}

function isWithin(value: unknown, least: number, most: number): boolean {
  return typeof value === "number" && value >= least && value <= most;
}
