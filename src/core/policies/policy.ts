import type { Json } from "../json.ts";
import type { Estimates, Model, ModelRecipe } from "../models/model.ts";

export interface PolicySettings {
  name: string;
  [parameter: string]: Json;
}

export type ParameterValue = number | string | boolean | undefined;
export type ParameterValues = { readonly [name: string]: ParameterValue };

/** One setting of a policy: a number from `min` to `max`, or one of `choices`. */
export type Parameter<Value = ParameterValue> = {
  readonly summary: string;
  /** Undefined for a parameter that the policy works out unless it is given. */
  readonly default: Value;
  /** Whether a Parameter Machine chooses it from `search` unless it is given, even outside the auto-pilot. */
  readonly tuned?: boolean;
  /** What the auto-pilot may try: a list, or any positive number in a range. Without it, the default is kept. */
  readonly search?: readonly Value[] | { readonly from: number; readonly to: number };
} & (
  | { readonly min: number; readonly max: number; readonly integer?: boolean }
  | { readonly choices: readonly Value[] }
);

/** What rules may know of a scenario. */
export interface ScenarioFacts {
  readonly arms: number;
  readonly items: number;
  readonly clusters: number;
  /** The columns that contexts and arms' features have so far. */
  readonly contextColumns: number;
  readonly armColumns: number;
  /** Whether every reward so far was at one end of the range. */
  readonly clicks: boolean;
  readonly observations: number;
  /** On the scale from 0 to 1. */
  readonly meanReward: number;
}

/** A model and a way of exploring on its estimates. */
export interface Policy<Values extends ParameterValues = ParameterValues, Opened extends Model = Model> {
  readonly name: string;
  readonly summary: string;
  /** The auto-pilot decides them in this order. */
  readonly parameters: { readonly [Name in keyof Values]: Parameter<Values[Name]> };
  /** Says that `explore` reads no deviation, which saves working them out. */
  readonly meansOnly?: boolean;
  model(values: Values): ModelRecipe<unknown, Opened>;
  /** Writes each arm's chance in the first `estimates.size` places of `into`. They add up to 1. It changes nothing else. */
  explore(estimates: Estimates, values: Values, into: Float64Array, model: Opened): void;
  /**
   * The rules: whether the auto-pilot should consider these values for this scenario. A number between 0 and 1
   * admits them with that much less credit to start with.
   */
  suits?(facts: ScenarioFacts, values: Values): boolean | number;
}
