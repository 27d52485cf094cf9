import * as v from "valibot";
import { type Arm, armsSchema, idSchema } from "./arm.ts";
import type { Catalogue } from "./catalogue.ts";
import { between, fields, InputError, parse, quote } from "./input.ts";
import type { LearnerSetup } from "./learner.ts";
import { LIMITS } from "./limits.ts";
import type { PolicySettings } from "./policies/policy.ts";
import { parsePolicy } from "./policies/registry.ts";
import { rewardRange, rewardSettingsSchema } from "./reward.ts";

export const EDGE_FIELDS = ["country", "device", "hour", "weekday"] as const;

const originSchema = v.pipe(
  v.string(),
  v.check(
    (text) => /^https?:\/\/([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?$/.test(text),
    "must be an origin such as https://shop.example, in lower case and with no path",
  ),
);

/** Everything in a scenario but its arms. */
export const settingsFields = {
  policy: v.optional(v.unknown()),
  reward: v.optional(rewardSettingsSchema, {}),
  /** The share of traffic that gets the control, or a uniform choice. */
  holdout: v.optional(between(0, 0.9)),
  serve: v.optional(v.picklist(["policy", "control"]), "policy"),
  /** What the edge adds to each context, under `edge`. */
  edgeContext: v.optional(v.array(v.picklist(EDGE_FIELDS)), []),
  access: v.optional(
    fields({
      origins: v.optional(v.pipe(v.array(originSchema), v.maxLength(100))),
      requireKey: v.optional(v.boolean(), false),
      publicAmounts: v.optional(v.boolean(), false),
    }),
    {},
  ),
  log: v.optional(
    fields({
      days: v.optional(between(1, 3650), 30),
      megabytes: v.optional(between(1, LIMITS.storageBytes / 2 ** 20), 4096),
      /** Context fields, as dotted paths, that are learned from but not kept. */
      omit: v.optional(v.pipe(v.array(idSchema), v.maxLength(100)), []),
      /** Whether decisions that leave the log are copied to the ARCHIVE bucket first. */
      archive: v.optional(v.boolean(), false),
    }),
    {},
  ),
};

export const scenarioSchema = fields({ arms: armsSchema(LIMITS.arms), ...settingsFields });

/** A scenario as its owner writes it. */
export type ScenarioInput = Omit<v.InferInput<typeof scenarioSchema>, "arms" | "policy"> & {
  readonly arms: readonly Arm[];
  readonly policy?: PolicySettings;
};

/** A scenario without its arms, with every default filled in. */
export type Settings = Omit<v.InferOutput<typeof scenarioSchema>, "arms" | "policy" | "holdout"> & {
  readonly policy: PolicySettings;
  readonly holdout: number;
};

export interface Scenario {
  readonly settings: Settings;
  readonly arms: readonly Arm[];
}

export function parseScenario(input: unknown, defaultHoldout: number): Scenario {
  const { arms, policy, holdout = defaultHoldout, ...rest } = parse(scenarioSchema, input);
  const settings = { policy: parsePolicy(policy), holdout, ...rest };
  checkPriors(arms, settings);
  return { settings, arms };
}

/** Checks arms that are to replace those of a scenario with these settings. */
export function parseArms(input: unknown, settings: Settings, field = "arms"): Arm[] {
  const arms = parse(scenarioSchema.entries.arms, input, field);
  checkPriors(arms, settings);
  return arms;
}

function checkPriors(arms: readonly Arm[], { reward }: Settings): void {
  const { min, max, open } = rewardRange(reward);
  const arm = arms.find(({ prior }) => prior && !open && (prior.rate < min || prior.rate > max));
  if (arm)
    throw new InputError(
      `prior.rate of the arm ${quote(arm.id)} must lie between reward.min (${min}) and reward.max (${max})`,
    );
}

export function learnerSetup({ policy, reward }: Settings, catalogue: Catalogue): LearnerSetup {
  return { policy, range: rewardRange(reward), catalogue };
}
