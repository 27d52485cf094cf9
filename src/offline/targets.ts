import { InputError } from "../core/input.ts";
import { parsePolicy } from "../core/policies/registry.ts";
import type { LoggedArm, LoggedEvent } from "../wire/event.ts";
import { type PolicyName, policySettings } from "./policy-name.ts";
import { Replay, type ReplayOptions } from "./replay.ts";

/** What a policy would have done in one logged slot. Valid until it is next asked. */
export interface Chances {
  readonly arms: readonly LoggedArm[];
  readonly chances: ArrayLike<number>;
}

/** A policy under evaluation. */
export interface Target {
  /** The one arm that it shows, if it is that kind. */
  readonly only?: string;
  /** Undefined where it does as the log did. `arms` is the event's eligible arms, or else all that are known. */
  choose(event: LoggedEvent, arms: readonly LoggedArm[] | undefined): Chances | undefined;
  /** Called after each decision, with its events. */
  learn?(events: readonly LoggedEvent[]): void;
}

const ALWAYS = "always:";

export function needsArms(policy: PolicyName): boolean {
  return typeof policy !== "string" || !(policy === "logged" || policy.startsWith(ALWAYS));
}

function always(id: string): Target {
  if (id === "") throw new InputError(`${ALWAYS} must be followed by an arm, as in ${ALWAYS}red`);
  const certain = { arms: [{ id }], chances: [1] };
  return {
    only: id,
    choose: ({ eligible }) => (!eligible || eligible.some((arm) => arm.id === id) ? certain : undefined),
  };
}

function known(arms: readonly LoggedArm[] | undefined): readonly LoggedArm[] {
  if (arms) return arms;
  throw new InputError("an event has no eligible arms; give them on every event or on none, or pass arms");
}

function uniform(): Target {
  let chances: number[] = [];
  return {
    choose(_event, offered) {
      const arms = known(offered);
      if (chances.length !== arms.length) chances = arms.map(() => 1 / arms.length);
      return { arms, chances };
    },
  };
}

export function targetOf(policy: PolicyName, options: ReplayOptions): Target {
  if (policy === "logged") return { choose: () => undefined };
  if (typeof policy === "string" && policy.startsWith(ALWAYS)) return always(policy.slice(ALWAYS.length).trim());
  const settings = parsePolicy(policySettings(policy));
  if (settings.name === "uniform") return uniform();
  const replay = new Replay(settings, options);
  return {
    choose: (event, arms) => ({ arms: known(arms), chances: replay.chances(event) }),
    learn: (events) => replay.learn(events),
  };
}
