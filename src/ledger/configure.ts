import * as v from "valibot";
import { type Arm, idSchema } from "../core/arm.ts";
import type { Catalogue } from "../core/catalogue.ts";
import { fields, InputError, parse, quote } from "../core/input.ts";
import { isObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { parseArms, parseScenario, type Scenario, type Settings } from "../core/settings.ts";
import { rememberChange } from "./arm-changes.ts";
import { clearRows } from "./counts/columns.ts";
import { declareEvents } from "./counts/lift.ts";
import type { Ledger } from "./ledger.ts";

/** Moves a scenario to new settings and arms. Surviving arms keep their counts and what they have learned. */
export function reconfigure(ledger: Ledger, settings: Settings, catalogue: Catalogue): void {
  clearRows(ledger, catalogue.addedSince(ledger.catalogue.version));
  ledger.install(settings, catalogue);
  declareEvents(ledger);
}

export function replaceScenario(ledger: Ledger, { settings, arms }: Scenario, now: number): void {
  const before = ledger.catalogue;
  const listed = before.listed;
  const unchanged =
    arms.length === listed.length &&
    arms.every((arm, i) => arm === listed[i] || JSON.stringify(arm) === JSON.stringify(listed[i]));
  const after = unchanged ? before : before.withArms(arms);
  if (!unchanged) rememberChange(ledger, before, after, now);
  reconfigure(ledger, settings, after);
}

/** JSON Merge Patch (RFC 7396), `depth` levels down: objects merge, `null` removes, anything else replaces. */
function merge(target: unknown, patch: unknown, depth: number): unknown {
  if (!isObject(patch) || depth === 0) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, merge(merged.get(name), value, depth - 1));
  }
  return Object.fromEntries(merged);
}

/** The scenario with some settings changed. Parameters belong to their policy, so naming another starts from its defaults. */
export function patchedScenario({ settings, catalogue }: Ledger, patch: unknown, defaultHoldout: number): Scenario {
  if (!isObject(patch)) throw new InputError("the body must be an object of the settings to change");
  if ("arms" in patch)
    throw new InputError("arms cannot be patched with the settings; use PATCH …/arms, or PUT the whole scenario");
  const switching = isObject(patch.policy) && (patch.policy.name ?? settings.policy.name) !== settings.policy.name;
  const merged = merge(switching ? { ...settings, policy: {} } : settings, patch, LIMITS.featureDepth) as object;
  const arms = catalogue.listed;
  // Only an arm's prior can come to disagree with the settings.
  return { ...parseScenario({ ...merged, arms: arms.filter(({ prior }) => prior) }, defaultHoldout), arms };
}

export const armsPatchSchema = fields({
  /** New arms, and changes to existing ones: a field that is sent replaces the old one, and `null` removes it. */
  upsert: v.optional(v.array(v.looseObject({ id: idSchema }, "must be an object with an id")), []),
  remove: v.optional(v.array(idSchema), []),
});

/** The scenario with some arms added, changed or removed. */
export function withArmsPatched({ settings, catalogue }: Ledger, patch: unknown): Scenario {
  const { upsert, remove } = parse(armsPatchSchema, patch);
  const arms = new Map<string, Arm>(catalogue.listed.map((arm) => [arm.id, arm]));
  const changed = parseArms(
    upsert.map((change) => merge(arms.get(change.id), change, 1)),
    settings,
    "upsert",
  );
  for (const arm of changed) arms.set(arm.id, arm);
  const removed = new Set(remove);
  const both = changed.find(({ id }) => removed.has(id));
  if (both) throw new InputError(`upsert and remove both name ${quote(both.id)}; keep it in one of them`);
  for (const id of remove) arms.delete(id);
  if (arms.size > LIMITS.arms)
    throw new InputError(`upsert would make ${arms.size} arms; a scenario holds ${LIMITS.arms}`, "too_large");
  return { settings, arms: [...arms.values()] };
}
