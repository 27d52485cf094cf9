import type { Json } from "../core/json.ts";
import { clamp } from "../core/maths.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { formatTime } from "./time.ts";

/** Vowpal Wabbit squares a feature in single precision. */
const VW_MAGNITUDE = 1e18;

/**
 * Features as Vowpal Wabbit can take them. It reads a name that starts with _ as an instruction, which a visitor
 * must not be able to give, and it takes neither null nor lists of text.
 */
function vwFeatures(value: Json): Json {
  if (typeof value === "number") return clamp(value, -VW_MAGNITUDE, VW_MAGNITUDE);
  if (typeof value !== "object" || value === null) return value ?? undefined;
  const entries = Array.isArray(value)
    ? value.map((item: Json, i): [string, Json] => (typeof item === "string" ? [item, true] : [String(i), item]))
    : Object.entries(value);
  return Object.fromEntries(entries.map(([name, item]) => [name.replace(/^(?=_|$)/, "x"), vwFeatures(item)]));
}

/**
 * One event as a line of Vowpal Wabbit's DSJSON, laid out as Azure Personalizer did. Each slot of a slate is a line.
 * A log holds only the chosen arm's probability, so `p` spreads the rest evenly.
 */
export function toDsjsonLine(event: LoggedEvent): string {
  const { arm, probability, weight = 1, eligible = [{ id: arm }] } = event;
  const index = eligible.findIndex(({ id }) => id === arm);
  if (index < 0) return toDsjsonLine({ ...event, eligible: [...eligible, { id: arm }] });
  const others = eligible.map((_, i) => i + 1).filter((action) => action !== index + 1);
  const line = {
    _label_cost: -event.reward,
    _label_probability: probability,
    _label_Action: index + 1,
    _labelIndex: index,
    Timestamp: formatTime(event.time)?.replace("Z", "0000Z"),
    Version: "1",
    EventId: event.id,
    a: [index + 1, ...others],
    c: {
      FromUrl: [vwFeatures(event.context ?? {})],
      _multi: eligible.map(({ id, features }) => ({ _tag: id, i: { id }, j: features && [vwFeatures(features)] })),
    },
    p: [probability, ...others.map(() => (1 - probability) / others.length)],
    pdrop: weight > 1 ? 1 - 1 / weight : undefined,
    _position: event.slot,
    _item: event.item,
    _path: event.path,
  };
  return `${JSON.stringify(line)}\n`;
}
