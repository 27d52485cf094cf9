import type { Entry } from "./catalogue.ts";
import type { Json } from "./json.ts";

export interface Choice {
  readonly arm: string;
  /** The overall chance of this arm in this slot, given the slots before it. */
  readonly probability: number;
  readonly payload?: Json;
  /** What chose it: a path of the policy, or "holdout", "control", "pinned" or "preview". */
  readonly path: string;
}

export interface Chance {
  readonly arm: string;
  readonly probability: number;
}

export function choiceOf({ arm: { id, payload } }: Entry, probability: number, path: string): Choice {
  return payload === undefined ? { arm: id, probability, path } : { arm: id, probability, payload, path };
}
