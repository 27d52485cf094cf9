import { addToGroup } from "../core/group.ts";
import { type Features, isObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";

/** All that was sent under one name, as one value. What is nested too deep is left for validation to refuse. */
function merged(values: readonly unknown[], depth: number): unknown {
  const [first] = values;
  if (depth > LIMITS.featureDepth || (values.length === 1 && (typeof first !== "object" || first === null)))
    return first;
  if (!values.every(isObject)) return values.flat().map((member) => merged([member], depth + 1));
  const byName = new Map<string, unknown[]>();
  for (const object of values) {
    for (const name in object) if (!name.startsWith("_")) addToGroup(byName, name, object[name]);
  }
  return Object.fromEntries([...byName].map(([name, each]) => [name, merged(each, depth + 1)]));
}

/**
 * Personalizer's list of feature objects as one object. A name that comes twice keeps both values, and one that
 * starts with _ is a note rather than a feature. Requests and logs both come through here, so that they match.
 */
export function featuresOf(parts: readonly Record<string, unknown>[]): Features | undefined {
  const features = merged(parts, 0) as Features;
  return Object.keys(features).length > 0 ? features : undefined;
}
