import type { Entry } from "../catalogue.ts";
import type { Vector } from "../features/vector.ts";
import type { Example } from "../models/model.ts";

/**
 * An example with its slot, and the effect of that slot which its weight has been multiplied by. As a class, all
 * examples have one layout, and none is made in the engine's old space.
 */
export class Placed implements Example {
  readonly context: Vector;
  readonly arm: Entry;
  readonly armFeatures: Vector;
  readonly eligible: Example["eligible"];
  readonly probability: number;
  readonly slot: number;
  readonly effect: number;
  readonly weight: number;
  readonly reward: number;

  constructor(
    context: Vector,
    arm: Entry,
    armFeatures: Vector,
    eligible: Example["eligible"],
    probability: number,
    slot: number,
    effect: number,
    weight: number,
    reward: number,
  ) {
    this.context = context;
    this.arm = arm;
    this.armFeatures = armFeatures;
    this.eligible = eligible;
    this.probability = probability;
    this.slot = slot;
    this.effect = effect;
    this.weight = weight;
    this.reward = reward;
  }
}
