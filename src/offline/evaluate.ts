import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Log, LoggedArm } from "../wire/event.ts";
import { type EvaluateOptions, Evaluation, type EvaluationReport } from "./evaluation.ts";
import { needsArms } from "./targets.ts";

/** Every arm that the log shows, by id. Undefined if its events list their own eligible arms. */
async function armsOf(log: Log): Promise<LoggedArm[] | undefined> {
  const ids = new Set<string>();
  for await (const { arm, eligible } of log.shown?.() ?? log) {
    if (eligible && ids.size === 0) return undefined;
    if (ids.add(arm).size > LIMITS.arms) throw new InputError(`the log has more than ${LIMITS.arms} arms`);
  }
  return [...ids].sort().map((id) => ({ id }));
}

/**
 * What each policy would have earned on a log. If its events do not list their eligible arms and `arms` is left out,
 * the log is read twice, first for its arms; an iterator, which can be read only once, then needs `arms`.
 */
export async function evaluate(log: Log, options: EvaluateOptions): Promise<EvaluationReport> {
  // Made first so that a mistaken policy is refused before a long read.
  let evaluation = new Evaluation(options);
  const canRepeat = !("next" in log || "getReader" in log || "pipe" in log);
  if (!options.arms && canRepeat && options.policies.some(needsArms)) {
    evaluation = new Evaluation({ ...options, arms: await armsOf(log) });
  }
  for await (const event of log) evaluation.add(event);
  return evaluation.report();
}
