import { InputError, quote } from "../core/input.ts";
import type { PolicySettings } from "../core/policies/policy.ts";
import { jsonOrText } from "../files/lines.ts";

/** A policy's settings, or those settings as typed: `linucb`, `linucb:alpha=0.5,ridge=2`, or JSON. */
export type PolicyName = string | PolicySettings;

export function policySettings(policy: PolicyName): PolicySettings {
  if (typeof policy !== "string") return policy;
  if (policy.trimStart().startsWith("{")) {
    const settings = jsonOrText(policy);
    if (typeof settings === "string") throw new InputError(`the policy ${quote(policy)} is not valid JSON`);
    return settings as PolicySettings;
  }
  const [name, list] = policy.split(/:(.*)/s);
  const parameters = (list ? list.split(",") : []).map((pair) => {
    const [key, value] = pair.split(/=(.*)/s);
    if (!value) throw new InputError(`the policy ${quote(policy)} must be written as ${name}:parameter=value`);
    return [key.trim(), jsonOrText(value.trim())];
  });
  return { ...Object.fromEntries(parameters), name };
}

export function policyLabel(policy: PolicyName): string {
  if (typeof policy === "string") return policy;
  const { name, ...parameters } = policy;
  const pairs = Object.entries(parameters).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return pairs.length > 0 ? `${name}:${pairs.join(",")}` : name;
}
