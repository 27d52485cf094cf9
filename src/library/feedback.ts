import type { Arm } from "../core/arm.ts";
import type { Catalogue } from "../core/catalogue.ts";
import type { Chance, Choice } from "../core/choice.ts";
import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Observation } from "../core/observation.ts";
import { observe, type PastDecision, passedChoices } from "../core/observe.ts";
import { checkInRange, type RewardRange } from "../core/reward.ts";

/** Plain data: it can be stored as JSON and learned from later, also by a loaded copy. */
export interface Decision<Chosen extends Choice | null = Choice> extends PastDecision {
  readonly id: string;
  readonly choices: Chosen[];
  readonly holdout: boolean;
  readonly ranking?: Chance[];
}

export interface Feedback {
  readonly decision: Decision<Choice | null>;
  /** One for each choice. `null` says that the choice was not shown, so nothing is learned from it. */
  readonly reward: number | readonly (number | null)[];
}

const ANY_AMOUNT: RewardRange = { min: -LIMITS.rewardMagnitude, max: LIMITS.rewardMagnitude, open: true };

function rewardAt({ reward }: Feedback, index: number): number | null {
  return Array.isArray(reward) ? reward[index] : (reward as number);
}

export function checkFeedback(batch: readonly Feedback[], range: RewardRange): void {
  if (!Array.isArray(batch)) throw new InputError("learn takes a list of { decision, reward }");
  for (let i = 0; i < batch.length; i++) {
    const feedback: Feedback = batch[i];
    if (!feedback?.decision?.occasion) throw new InputError(`[${i}].decision must be what decide returned`);
    const choices = feedback.decision.choices.length;
    if ((Array.isArray(feedback.reward) ? feedback.reward.length : 1) !== choices) {
      throw new InputError(`[${i}].reward must list one reward for each of the ${choices} choices`);
    }
    for (let index = 0; index < choices; index++) {
      const reward = rewardAt(feedback, index);
      if (reward !== null) checkInRange(reward, range.open ? ANY_AMOUNT : range, "reward");
    }
  }
}

/** The chosen arms that came with their requests. */
export function passedArms(batch: readonly Feedback[]): Arm[] {
  return batch.filter(({ decision }) => decision.occasion.arms).flatMap(({ decision }) => passedChoices(decision));
}

export function observationsOf(batch: readonly Feedback[], catalogue: Catalogue): Observation[] {
  const observations: Observation[] = [];
  for (let i = 0; i < batch.length; i++) {
    const { decision } = batch[i];
    for (let index = 0; index < decision.choices.length; index++) {
      const reward = rewardAt(batch[i], index);
      if (reward === null || decision.choices[index]?.path === "preview") continue;
      const observation = observe(catalogue, decision, index, { weight: 1, reward, taught: 0 });
      if (observation) observations.push(observation);
    }
  }
  return observations;
}
