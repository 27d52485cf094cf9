import type { Arm } from "../core/arm.ts";
import { type Catalogue, type Entry, NO_ROW } from "../core/catalogue.ts";
import { InputError } from "../core/input.ts";
import { Learner } from "../core/learner.ts";
import { LIMITS } from "../core/limits.ts";
import type { Observation } from "../core/observation.ts";
import type { PolicySettings } from "../core/policies/policy.ts";
import { catalogueOf, withChanges } from "../core/revision.ts";
import type { RewardRange } from "../core/reward.ts";
import { type LoggedArm, type LoggedEvent, positionOf } from "../wire/event.ts";

export interface ReplayOptions {
  /** The arms that were eligible wherever an event does not list its own. */
  readonly arms?: readonly LoggedArm[];
  /** The range of rewards. If left out, learners find its scale as they go. */
  readonly reward?: { readonly min: number; readonly max: number; readonly open?: boolean };
  /** How many choices a learning policy makes on one frozen model. */
  readonly batch?: number;
  readonly seed?: number;
}

export const REPLAY_BATCH = 100;

/** A learning policy that reads a log in order. It is asked about each event before it is told the reward. */
export class Replay {
  readonly #policy: PolicySettings;
  readonly #range: RewardRange;
  readonly #batch: number;
  readonly #learner: Learner;
  readonly #everyArm: readonly Entry[];
  #catalogue: Catalogue;
  #waiting: LoggedEvent[] = [];

  constructor(policy: PolicySettings, { arms = [], reward, batch = REPLAY_BATCH, seed = 1 }: ReplayOptions) {
    this.#policy = policy;
    this.#range = reward
      ? { min: reward.min, max: reward.max, open: reward.open ?? false }
      : { min: 0, max: 1, open: true };
    this.#batch = batch;
    this.#catalogue = catalogueOf(arms);
    this.#everyArm = this.#catalogue.entries;
    this.#learner = new Learner({ policy, range: this.#range, catalogue: this.#catalogue }, seed);
  }

  /** The policy's chance for each of the event's eligible arms. */
  chances(event: LoggedEvent): Float64Array {
    const scorer = this.#learner.scorer();
    scorer.setContext(event.context);
    return scorer.probabilities(this.#entries(event), positionOf(event));
  }

  learn(events: readonly LoggedEvent[]): void {
    if (this.#waiting.push(...events) < this.#batch) return;
    this.#admit();
    this.#learner.learn(this.#waiting.map((event) => this.#observation(event)));
    this.#waiting = [];
  }

  /** Gives a row to each arm that has been chosen for the first time. */
  #admit(): void {
    const fresh = new Map<string, Arm>();
    for (const event of this.#waiting) {
      if (!this.#catalogue.get(event.arm)) fresh.set(event.arm, { ...chosenArm(event), item: event.item });
    }
    if (fresh.size === 0) return;
    if (this.#catalogue.rows + fresh.size > LIMITS.arms) {
      throw new InputError(`the log has more than ${LIMITS.arms} arms; evaluate a part of it`);
    }
    this.#catalogue = withChanges(this.#catalogue, [...fresh.values()]);
    this.#learner.configure({ policy: this.#policy, range: this.#range, catalogue: this.#catalogue });
  }

  /** The arm with its features as they were at the time. */
  #entry(arm: LoggedArm): Entry {
    const known = this.#catalogue.get(arm.id);
    if (!known) return { arm, row: NO_ROW, since: 0 };
    return !arm.features || arm.features === known.arm.features ? known : { ...known, arm: { ...known.arm, ...arm } };
  }

  #entries({ eligible }: LoggedEvent): readonly Entry[] {
    return eligible?.map((arm) => this.#entry(arm)) ?? this.#everyArm;
  }

  #observation(event: LoggedEvent): Observation {
    const { context, probability, reward } = event;
    const chosen = this.#entry(chosenArm(event));
    const eligible = (): readonly Entry[] => [
      ...this.#entries(event).filter(({ arm }) => arm.id !== event.arm),
      chosen,
    ];
    // A sample is picked by decision and never by reward, so a kept event is one observation whatever it stands for.
    return { context, chosen, eligible, slot: positionOf(event), probability, weight: 1, reward, taught: 0 };
  }
}

function chosenArm({ arm, eligible }: LoggedEvent): LoggedArm {
  return eligible?.find(({ id }) => id === arm) ?? { id: arm };
}
