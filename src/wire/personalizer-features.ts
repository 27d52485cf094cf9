import type { Features } from "../core/json.ts";
import { isObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";

/** All that was sent under one name, as one value. What is nested too deep is left for validation to refuse. */
function merged(values: readonly unknown[], depth: number): unknown {
  if (depth > LIMITS.featureDepth) return values[0];
  if (!values.every(isObject)) {
    if (values.length === 1 && !Array.isArray(values[0])) return values[0];
    return values.flat().map((member) => merged([member], depth + 1));
  }
  const byName = new Map<string, unknown[]>();
  for (const [name, value] of values.flatMap(Object.entries)) {
    if (name.startsWith("_")) continue;
    const earlier = byName.get(name);
    if (earlier) earlier.push(value);
    else byName.set(name, [value]);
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
