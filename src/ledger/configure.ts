import * as v from "valibot";
import { type Arm, idSchema } from "../core/arm.ts";
import type { Catalogue } from "../core/catalogue.ts";
import { fields, InputError, parse, quote } from "../core/input.ts";
import { isObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { withArms, withChanges } from "../core/revision.ts";
import { parseArms, parseScenario, type Scenario, type Settings } from "../core/settings.ts";
import { rememberChange } from "./arm-changes.ts";
import { checkSize } from "./catalogue-record.ts";
import { clearRows } from "./counts/columns.ts";
import { declareEvents } from "./counts/lift.ts";
import type { Ledger } from "./ledger.ts";

/** Moves a scenario to new settings and arms. Surviving arms keep their counts and what they have learned. */
export function reconfigure(ledger: Ledger, settings: Settings, catalogue: Catalogue): void {
  if (catalogue !== ledger.catalogue) clearRows(ledger, catalogue.addedSince(ledger.catalogue.version));
  ledger.install(settings, catalogue);
  declareEvents(ledger);
}

/** What an owner's change makes of a scenario. */
export interface Revision {
  readonly settings: Settings;
  readonly catalogue: Catalogue;
}

export function revise(ledger: Ledger, { settings, catalogue }: Revision, now: number): void {
  checkSize(catalogue);
  if (catalogue !== ledger.catalogue) rememberChange(ledger, ledger.catalogue, catalogue, now);
  reconfigure(ledger, settings, catalogue);
}

export function replacedScenario({ catalogue }: Ledger, { settings, arms }: Scenario): Revision {
  return { settings, catalogue: withArms(catalogue, arms) };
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
export function patchedScenario({ settings, catalogue }: Ledger, patch: unknown, defaultHoldout: number): Revision {
  if (!isObject(patch)) throw new InputError("the body must be an object of the settings to change");
  if ("arms" in patch)
    throw new InputError("arms cannot be patched with the settings; use PATCH …/arms, or PUT the whole scenario");
  const switching = isObject(patch.policy) && (patch.policy.name ?? settings.policy.name) !== settings.policy.name;
  const merged = merge(switching ? { ...settings, policy: {} } : settings, patch, LIMITS.featureDepth) as object;
  // Only an arm's prior can come to disagree with the settings.
  const arms = catalogue.entries.filter(({ arm, adopted }) => arm.prior && !adopted).map(({ arm }) => arm);
  return { settings: parseScenario({ ...merged, arms }, defaultHoldout).settings, catalogue };
}

export const armsPatchSchema = fields({
  /** New arms, and changes to existing ones: a field that is sent replaces the old one, and `null` removes it. */
  upsert: v.optional(v.array(v.looseObject({ id: idSchema }, "must be an object with an id")), []),
  remove: v.optional(v.array(idSchema), []),
});

/** The scenario with some arms added, changed or removed. */
export function withArmsPatched({ settings, catalogue }: Ledger, patch: unknown): Revision {
  const { upsert, remove } = parse(armsPatchSchema, patch);
  const listed = (id: string): Arm | undefined => (catalogue.get(id)?.adopted ? undefined : catalogue.get(id)?.arm);
  const changed = parseArms(
    upsert.map((change) => merge(listed(change.id), change, 1)),
    settings,
    "upsert",
  );
  const removed = new Set(remove);
  const both = changed.find(({ id }) => removed.has(id));
  if (both) throw new InputError(`upsert and remove both name ${quote(both.id)}; keep it in one of them`);
  const after = withChanges(catalogue, changed, remove);
  if (after.listedCount > LIMITS.arms)
    throw new InputError(`upsert would make ${after.listedCount} arms; a scenario holds ${LIMITS.arms}`, "too_large");
  return { settings, catalogue: after };
}
