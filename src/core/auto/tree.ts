import { InputError } from "../input.ts";
import { clamp } from "../maths.ts";
import type { Parameter, ParameterValue, ParameterValues, Policy, PolicySettings } from "../policies/policy.ts";

/** A policy's name, and for any parameter a value to keep, a list to choose from, or a range to search. */
export type Candidate = PolicySettings;

/** One machine's choice on the way from the root to a leaf. */
export interface Step {
  readonly decides: string;
  readonly label: string;
}

/** A candidate with every parameter decided. */
export interface Leaf {
  readonly id: string;
  /** The same without its continuous parameters. */
  readonly family: string;
  /** The algorithm, then each parameter that had more than one value to choose from. */
  readonly steps: readonly Step[];
  readonly policy: Policy;
  readonly values: ParameterValues;
  /** The parameters whose value stands for a stretch of a continuous range. */
  readonly continuous: readonly string[];
}

const MOST_LEAVES = 400;
/** Neighbouring values in a range differ by at most this factor, if the most values allow it. */
const STRETCH = 4;

/** A continuous range is cut into stretches that are equal on a log scale (Auer, Ortner and Szepesvári 2007). */
function valuesOf(parameter: Parameter, search: NonNullable<Parameter["search"]>): ParameterValue[] {
  if (!("from" in search)) return [...new Set(search)];
  const ratio = search.to / search.from;
  const stretches = clamp(Math.ceil(Math.log(ratio) / Math.log(STRETCH)), 2, 11);
  const values = Array.from({ length: stretches + 1 }, (_, i) => {
    const value = clamp(Number((search.from * ratio ** (i / stretches)).toPrecision(3)), search.from, search.to);
    return "integer" in parameter && parameter.integer ? Math.round(value) : value;
  });
  return [...new Set(values)];
}

export function labelOf(steps: readonly Step[]): string {
  return steps.map(({ decides, label }, i) => (i === 0 ? label : `${decides}=${label}`)).join(" ");
}

/** Every path through the machines. */
export function leavesOf(candidates: readonly Candidate[], findPolicy: (name: string) => Policy): Leaf[] {
  const leaves = new Map<string, Leaf>();
  for (const candidate of candidates) {
    const policy = findPolicy(candidate.name);
    // Candidates of one name are told apart by what their owner gave.
    const { name, ...given } = candidate;
    const twin = candidates.some((other) => other !== candidate && other.name === name);
    const marks = twin ? Object.entries(given).map(([key, value]) => `${key}=${JSON.stringify(value)}`) : [];
    const root = { decides: "algorithm", label: [name, ...marks].join(" ") };
    let branches: Omit<Leaf, "id" | "family">[] = [{ steps: [root], policy, values: {}, continuous: [] }];
    for (const [decides, parameter] of Object.entries(policy.parameters)) {
      const chosen = given[decides] ?? parameter.search ?? parameter.default;
      const search = (typeof chosen === "object" ? chosen : [chosen]) as NonNullable<Parameter["search"]>;
      const values = valuesOf(parameter, search);
      const smooth = "from" in search && !("integer" in parameter && parameter.integer);
      branches = branches.flatMap((branch) =>
        values.map((value) => ({
          policy,
          steps: values.length > 1 ? [...branch.steps, { decides, label: String(value) }] : branch.steps,
          values: { ...branch.values, [decides]: value },
          continuous: smooth ? [...branch.continuous, decides] : branch.continuous,
        })),
      );
      if (leaves.size + branches.length > MOST_LEAVES) {
        throw new InputError(`policy.candidates make more than ${MOST_LEAVES} paths; list fewer candidates or values`);
      }
    }
    for (const branch of branches) {
      const id = labelOf(branch.steps);
      const family = labelOf(branch.steps.filter(({ decides }) => !branch.continuous.includes(decides)));
      leaves.set(id, { ...branch, id, family });
    }
  }
  return [...leaves.values()];
}
