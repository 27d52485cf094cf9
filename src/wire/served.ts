import type { Chance } from "../core/choice.ts";
import type { Verdict } from "../core/decide.ts";
import type { Json } from "../core/json.ts";
import { type Address, formatAddress } from "./address.ts";

export interface ServedChoice {
  readonly arm: string;
  readonly probability: number;
  readonly payload?: Json;
  readonly token: string;
}

/** A decision as its caller sees it. */
export interface ServedDecision<Chosen extends ServedChoice | null = ServedChoice | null> {
  readonly id: string;
  /** `null` stands for an item that is unknown or has no eligible arm. */
  readonly choices: Chosen[];
  readonly ranking?: Chance[];
}

/** `first` is where the decision's first choice is stored; a preview has no such place. */
export function served(
  verdict: Verdict,
  eventId: string | undefined,
  first: Address | undefined,
  tokenOf: (address?: Address) => string,
): ServedDecision {
  const choices = verdict.choices.map((choice, at): ServedChoice | null => {
    if (!choice) return null;
    const token = tokenOf(first && { second: first.second, pack: first.pack, index: first.index + at });
    return { arm: choice.arm, probability: choice.probability, payload: choice.payload, token };
  });
  return { id: eventId ?? (first ? formatAddress(first) : "preview"), choices, ranking: verdict.ranking };
}
