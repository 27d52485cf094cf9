import * as v from "valibot";
import { between, InputError, parse, wholeBetween } from "../core/input.ts";
import { type Features, isObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { eventSchema, LEAST_PROBABILITY, type LoggedArm, type LoggedEvent } from "../wire/event.ts";
import { featuresOf } from "../wire/personalizer-features.ts";
import { parseObject, readLines, type Text } from "./lines.ts";
import { parseTime } from "./time.ts";

const required = (): string => "is required";
const objectSchema = v.custom<Record<string, unknown>>(isObject, "must be an object");
const indexSchema = wholeBetween(0, LIMITS.arms);
const costSchema = between(-LIMITS.rewardMagnitude, LIMITS.rewardMagnitude);
const chanceSchema = between(LEAST_PROBABILITY, 1);

const lineSchema = v.looseObject(
  {
    c: v.looseObject({ _multi: v.pipe(v.array(objectSchema), v.minLength(1)) }, required),
    Timestamp: v.optional(v.string()),
    pdrop: v.optional(between(0, 1 - 1e-9), 0),
  },
  required,
);
const singleSchema = v.object(
  {
    _label_cost: costSchema,
    _label_probability: chanceSchema,
    _labelIndex: v.optional(indexSchema),
    _label_Action: v.optional(indexSchema),
    a: v.optional(v.array(indexSchema)),
  },
  required,
);
const outcomesSchema = v.array(
  v.object({ _label_cost: costSchema, _a: v.array(indexSchema), _p: v.tuple([chanceSchema]) }, required),
);

/** Personalizer wraps features in a list of objects under `wrapper`; they come out as one object. */
function unwrapped(fields: Record<string, unknown>, wrapper: string): Features | undefined {
  const { [wrapper]: wrapped, ...rest } = fields;
  return featuresOf(Array.isArray(wrapped) && wrapped.every(isObject) ? [rest, ...wrapped] : [fields]);
}

function armOf(action: Record<string, unknown>, index: number): LoggedArm {
  const { i, ...rest } = action;
  const own = isObject(i) ? i.id : undefined;
  return { id: String(action._tag ?? own ?? index + 1), features: unwrapped(own === undefined ? action : rest, "j") };
}

function eventsOn(text: string): LoggedEvent[] {
  // Checkpoints are not JSON, and rewards that met no decision have no context.
  if (!text.startsWith("{")) return [];
  const fields = parseObject(text);
  if (fields._skipLearn === true || (fields.c === undefined && "RewardValue" in fields)) return [];

  const { c, Timestamp, pdrop } = parse(lineSchema, fields);
  const arms = c._multi.map(armOf);
  const armAt = (index: number): LoggedArm => {
    if (!arms[index]) throw new InputError(`there is no action at index ${index}; c._multi has ${arms.length}`);
    return arms[index];
  };
  const shared = {
    time: Timestamp === undefined ? undefined : parseTime(Timestamp, "Timestamp"),
    id: fields.EventId,
    context: unwrapped(c, "FromUrl"),
    item: fields._item,
    path: fields._path,
    weight: pdrop > 0 ? 1 / (1 - pdrop) : undefined,
  };
  const event = (chosen: number, offered: number[], cost: number, probability: number, slot: unknown): LoggedEvent => {
    const eligible = [...new Set([chosen, ...offered])].sort((a, b) => a - b).map(armAt);
    return parse(eventSchema, { ...shared, eligible, arm: armAt(chosen).id, slot, probability, reward: 0 - cost });
  };

  if (fields._outcomes !== undefined) {
    const outcomes = parse(outcomesSchema, fields._outcomes, "_outcomes");
    return outcomes.map(({ _a, _p, _label_cost }, slot) => event(_a[0], _a, _label_cost, _p[0], slot));
  }
  const { _labelIndex, _label_Action, a, _label_cost, _label_probability } = parse(singleSchema, fields);
  const chosen = _labelIndex ?? (_label_Action ?? a?.[0] ?? 0) - 1;
  if (chosen < 0) throw new InputError("_labelIndex is required");
  const offered = a?.map((action) => action - 1) ?? arms.map((_, index) => index);
  return [event(chosen, offered, _label_cost, _label_probability, fields._position)];
}

/** Reads Vowpal Wabbit's and Azure Personalizer's logs. A line with several slots gives an event for each. */
export function readDsjson(text: Text, source = "the log"): AsyncGenerator<LoggedEvent> {
  return readLines(text, source, eventsOn);
}
