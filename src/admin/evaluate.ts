import * as v from "valibot";
import { fields, InputError, wholeBetween } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { RouteContext } from "../edge/http.ts";
import { Evaluation, type EvaluationReport } from "../offline/evaluation.ts";
import type { PolicyName } from "../offline/policy-name.ts";
import { type Admin, type NamedScenario, parsedBody } from "./admin.ts";
import { queryOf, rangeFields } from "./log.ts";

export const evaluateSchema = fields({
  ...rangeFields,
  policies: v.optional(
    v.pipe(v.array(v.union([v.string(), v.looseObject({ name: v.string() })])), v.maxLength(LIMITS.evaluatedPolicies)),
  ),
  limit: v.optional(wholeBetween(1, LIMITS.evaluatedChoices), LIMITS.evaluatedChoices),
});

/** Arms scored, over all policies, that one request has the CPU time for. */
const MOST_SCORES = 2_000_000;

/** Runs here and not in the object, which has decisions to take in meanwhile. */
async function evaluateLog(
  c: RouteContext,
  { object }: NamedScenario,
): Promise<EvaluationReport & { truncated: boolean }> {
  const { policies: asked, limit, ...times } = await parsedBody(c, evaluateSchema);
  const query = queryOf(times, "jsonl", false);
  const { start, range, policy } = await object.latest(query, limit);
  const policies = (asked ?? ["logged", "uniform", policy]) as PolicyName[];
  const evaluation = new Evaluation({ policies, reward: range });
  let [cursor, scores] = [start, 0];
  do {
    const { text, next } = await object.logPage(query, cursor);
    for (const line of text.split("\n").slice(0, -1)) {
      const event = { ...JSON.parse(line), time: undefined };
      evaluation.add(event);
      scores += event.eligible.length * policies.length;
    }
    cursor = next;
  } while (cursor && scores < MOST_SCORES);
  if (scores === 0) throw new InputError("the log has no choice whose window has closed in this range", "conflict");
  return { ...evaluation.report(), truncated: start !== undefined || cursor !== undefined };
}

export function addEvaluateRoute(admin: Admin): void {
  admin.scenario("POST", "/evaluate", evaluateLog);
}
