import type { Arm } from "./arm.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import type { Chance } from "./choice.ts";
import type { Occasion } from "./decide.ts";
import type { Observation } from "./observation.ts";
import { eligibleArms, passedEntry, slotArms } from "./roster.ts";
import { young } from "./young.ts";

/** A decision as it is remembered. */
export interface PastDecision {
  readonly occasion: Occasion;
  /** The catalogue's version when it was made. */
  readonly version: number;
  readonly choices: readonly (Chance | null)[];
}

export type Instalment = Pick<Observation, "weight" | "reward" | "taught">;

/** The arm that was chosen, unless it has been removed since. One added again under that id is another arm. */
export function survivor(catalogue: Catalogue, id: string, version: number, passed: boolean): Entry | undefined {
  const entry = catalogue.get(id);
  return entry && (passed || entry.since <= version) ? entry : undefined;
}

/** The chosen arms that came with the request. */
export function passedChoices({ occasion: { arms = [] }, choices }: PastDecision): Arm[] {
  return arms.filter(({ id }) => choices.some((choice) => choice?.arm === id));
}

/** The arms that one choice of a decision was drawn from, by this catalogue. */
export function armsDrawnFrom(
  catalogue: Catalogue,
  { occasion, choices }: PastDecision,
  index: number,
): readonly Entry[] {
  if (occasion.items) return eligibleArms(catalogue, occasion, occasion.items[index]);
  const earlier = choices.slice(0, index).map((choice) => choice?.arm ?? "");
  return slotArms(eligibleArms(catalogue, occasion), occasion, earlier);
}

/** Turns one choice of a past decision into what the models learn from; nothing if its arm is gone. */
export function observe(
  catalogue: Catalogue,
  decision: PastDecision,
  index: number,
  { weight, reward, taught }: Instalment,
): Observation | undefined {
  const { occasion, version } = decision;
  const choice = decision.choices[index];
  const known = choice && survivor(catalogue, choice.arm, version, occasion.arms !== undefined);
  if (!known) return undefined;
  const passed = occasion.arms?.find(({ id }) => id === choice.arm);
  const chosen = passed ? passedEntry(catalogue, passed) : known;

  const eligible = (): readonly Entry[] => {
    const arms = armsDrawnFrom(catalogue, decision, index);
    // Arms added since could not have been chosen, and the chosen one may since have been paused.
    const then = version === catalogue.version || passed ? arms : arms.filter(({ since }) => since <= version);
    return then.includes(chosen) ? then : [...then.filter(({ arm }) => arm.id !== choice.arm), chosen];
  };
  return young({
    context: occasion.context,
    chosen,
    eligible,
    slot: occasion.items ? 0 : index,
    probability: choice.probability,
    weight,
    reward,
    taught,
  });
}
