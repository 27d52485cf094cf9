import * as v from "valibot";
import { AUTO, parseAuto } from "../auto/settings.ts";
import { fields, InputError, parse, quote } from "../input.ts";
import { ar2 } from "./ar2.ts";
import { clusteredLinucb } from "./clustered-linucb.ts";
import { clusteredUcb } from "./clustered-ucb.ts";
import { coarseToFine } from "./coarse-to-fine.ts";
import { driftingThompson } from "./drifting-thompson.ts";
import { epsilonGreedy } from "./epsilon-greedy.ts";
import { exp3 } from "./exp3.ts";
import { exploreThenCommit } from "./explore-then-commit.ts";
import { forest } from "./forest.ts";
import { greedy } from "./greedy.ts";
import { linearEpsilonGreedy } from "./linear-epsilon-greedy.ts";
import { linearThompson } from "./linear-thompson.ts";
import { linucb } from "./linucb.ts";
import { logistic } from "./logistic.ts";
import { network } from "./network.ts";
import { neuralUcb } from "./neural-ucb.ts";
import { namedSchema, parameterSchemas, valueSchema } from "./parameters.ts";
import type { Policy, PolicySettings } from "./policy.ts";
import { semiParametric } from "./semi-parametric.ts";
import { softmax } from "./softmax.ts";
import { squarecb } from "./squarecb.ts";
import { thompson } from "./thompson.ts";
import { ucb1 } from "./ucb1.ts";
import { uniform } from "./uniform.ts";

// biome-ignore format: one policy a line
const BUILT_IN: Policy[] = [
  uniform,
  greedy,
  epsilonGreedy,
  exploreThenCommit,
  softmax,
  ucb1,
  thompson,
  exp3,
  ar2,
  driftingThompson,
  linucb,
  linearThompson,
  linearEpsilonGreedy,
  squarecb,
  semiParametric,
  clusteredUcb,
  clusteredLinucb,
  coarseToFine,
  neuralUcb,
  logistic,
  network,
  forest,
];

const policies = new Map(BUILT_IN.map((policy) => [policy.name, policy]));

/** Makes a policy available to every scenario of this program. Call it at start-up, before any is loaded. */
export function registerPolicy(policy: Policy): void {
  if (!/^[a-z][a-z0-9-]{0,63}$/.test(policy.name)) {
    throw new InputError(`the policy name ${quote(policy.name)} must be lower-case letters, digits and -`);
  }
  if (policy.name === "auto" || (policies.get(policy.name) ?? policy) !== policy) {
    throw new InputError(`the policy name ${quote(policy.name)} is taken; choose another`);
  }
  if ("name" in policy.parameters) throw new InputError('a parameter cannot be called "name"; choose another');
  policies.set(policy.name, policy);
}

export type PolicyDescription = Pick<Policy, "name" | "summary" | "parameters">;

export function listPolicies(): PolicyDescription[] {
  return [AUTO, ...policies.values()].map(({ name, summary, parameters }) => ({ name, summary, parameters }));
}

/** `field` is where the name came from, for the error. */
export function findPolicy(name: string, field = "policy.name"): Policy {
  const policy = policies.get(name);
  if (policy) return policy;
  const known = listPolicies().map((each) => each.name);
  throw new InputError(`${field} ${quote(name)} is not a known policy; use ${known.join(", ")}`);
}

/** Checks a scenario's `policy`. Parameters that are left out stay out, and take their defaults when it runs. */
export function parsePolicy(input: unknown = { name: "auto" }): PolicySettings {
  const { name } = parse(namedSchema, input, "policy");
  if (name === "auto") return parseAuto(input, findPolicy);
  const parameters = parameterSchemas(findPolicy(name), (parameter) => v.optional(valueSchema(parameter)));
  return parse(fields({ name: v.string(), ...parameters }), input, "policy") as PolicySettings;
}
