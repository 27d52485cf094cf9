import { Pilot, type PilotState } from "./auto/pilot.ts";
import type { LearnerReport } from "./auto/report.ts";
import { pilotFor } from "./auto/settings.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { pack, unpack } from "./codec.ts";
import { ModelBank, type ModelStates } from "./learning/bank.ts";
import { Experience, type ExperienceState, newExperience, scaleOf } from "./learning/experience.ts";
import { Mixture } from "./learning/mixture.ts";
import type { Example } from "./models/model.ts";
import type { Observation } from "./observation.ts";
import { pathOf, type Share } from "./policies/path.ts";
import type { PolicySettings } from "./policies/policy.ts";
import { findPolicy } from "./policies/registry.ts";
import type { PublishedModel } from "./published.ts";
import type { RewardRange } from "./reward.ts";
import type { Scorer } from "./scorer.ts";

export interface LearnerSetup {
  readonly policy: PolicySettings;
  readonly range: RewardRange;
  readonly catalogue: Catalogue;
}

export interface LearnerState {
  readonly range: RewardRange;
  /** The version of the catalogue that it has taken in. */
  readonly version: number;
  readonly experience: ExperienceState;
  readonly models: ModelStates;
  readonly pilot?: PilotState;
}

/** A larger batch is learned in steps of this size, so that drift within it is followed. */
const STEP = 250;
const LEAST_PART = 20;

/** Learns a scenario's policy from observations. */
export class Learner {
  #setup: LearnerSetup;
  readonly #experience: Experience;
  readonly #bank: ModelBank;
  #pilot: Pilot | undefined;
  #scorer: Scorer | undefined;

  /** `saved` is for `resume`. */
  constructor(setup: LearnerSetup, seed: number, saved?: LearnerState) {
    const { catalogue, range } = setup;
    this.#setup = { ...setup, range: saved?.range ?? range };
    this.#experience = new Experience(saved?.experience ?? newExperience(range, seed), catalogue);
    this.#bank = new ModelBank(this.#experience);
    this.#adopt(setup.policy, saved?.pilot, saved?.models);
    if (saved?.version !== catalogue.version) {
      const added = catalogue.addedSince(saved?.version ?? -1);
      this.#bank.forget(this.#experience.setCatalogue(catalogue, added));
      this.#pilot?.review();
    }
    this.configure(setup);
  }

  /** Continues exactly where `save` left off. */
  static load(bytes: Uint8Array, setup: LearnerSetup): Learner {
    return Learner.resume(unpack<LearnerState>(bytes), setup);
  }

  /** Continues exactly from a `state`, and changes it in place. */
  static resume(state: LearnerState, setup: LearnerSetup): Learner {
    return new Learner(setup, 0, state);
  }

  /** Changes arms, policy or range. Surviving arms keep what they have learned, and a new policy starts from it. */
  configure(setup: LearnerSetup): void {
    const { catalogue, range, policy } = this.#setup;
    this.#setup = setup;
    this.#scorer = undefined;
    if (setup.catalogue !== catalogue) {
      const fresh = setup.catalogue.notIn(catalogue).filter((entry) => hasNewFeatures(entry, catalogue));
      this.#bank.forget(this.#experience.setCatalogue(setup.catalogue, fresh));
    }
    if (setup.range.min !== range.min || setup.range.max !== range.max) {
      this.#experience.rescale(scaleOf(setup.range));
      this.#restart();
    }
    if (JSON.stringify(setup.policy) !== JSON.stringify(policy)) this.#adopt(setup.policy, this.#pilot?.state);
    if (setup.catalogue !== catalogue) this.#pilot?.review();
  }

  learn(batch: readonly Observation[]): void {
    this.#scorer = undefined;
    const wider = this.#setup.range.open && this.#experience.widerScale(batch);
    if (wider) {
      this.#experience.rescale(wider);
      this.#restart();
    }
    // A step that held rewards without their weight, or weight without its rewards, would look like a sudden change.
    const mixed = batch.some(({ weight }) => weight !== 1) ? this.#experience.random.shuffled(batch) : batch;
    for (let start = 0; start < batch.length; start += STEP) {
      const { examples, reassigned } = this.#experience.prepare(mixed.slice(start, start + STEP));
      this.#bank.forget(reassigned);
      // While data are scarce, the auto-pilot gets several looks at how its models do within one batch.
      const part = this.#pilot ? Math.ceil(Math.max(LEAST_PART, this.#experience.world.rewards.count / 8)) : STEP;
      for (let from = 0; from < examples.length; from += part) this.#teach(examples.slice(from, from + part));
    }
    if (this.#experience.reweigh()) this.#restart();
  }

  /** Valid until the next `learn` or `configure`. */
  scorer(): Scorer {
    this.#scorer ??= new Mixture(this.#experience.world, this.#shares(), ({ key }) => this.#bank.model(key));
    return this.#scorer;
  }

  /** For `loadScorer`, once it has been packed: it shares the learner's arrays. */
  publish(): PublishedModel {
    const { world } = this.#experience;
    const shares = this.#shares();
    const models = this.#bank.publish(new Set(shares.map(({ settings }) => pathOf(settings).recipe.key)));
    return { world: world.state("publish"), counts: world.counts, shares, models };
  }

  save(): Uint8Array {
    return pack(this.state());
  }

  /** To be packed before the learner next changes. */
  state(): LearnerState {
    const { range, catalogue } = this.#setup;
    const state = { range, version: catalogue.version, experience: this.#experience.save(), models: this.#bank.save() };
    return { ...state, pilot: this.#pilot?.state };
  }

  report(): LearnerReport {
    const { rewards, contextDictionary, armDictionary } = this.#experience.world;
    return {
      policy: this.#setup.policy.name,
      observations: Math.round(rewards.count),
      leader: this.#shares()[0].label,
      features: { context: contextDictionary.columns.length, arms: armDictionary.columns.length },
      auto: this.#pilot?.report(),
    };
  }

  /** Has the models learn again from past experience, after that has been restated. */
  #restart(): void {
    this.#bank.restart();
    this.#pilot?.review();
  }

  #teach(examples: readonly Example[]): void {
    this.#pilot?.judge(examples, this.#experience.released > 0);
    this.#experience.release(examples.length);
    this.#bank.learn(examples, (key) => this.#pilot?.effortOf(key) ?? 1);
    this.#pilot?.note();
  }

  #adopt(policy: PolicySettings, pilot?: PilotState, models?: ModelStates): void {
    const auto = pilotFor(policy, findPolicy);
    this.#pilot = auto && new Pilot(auto, this.#experience.world, this.#bank, pilot, models);
    if (!auto) this.#bank.run([pathOf(policy).recipe], models);
  }

  #shares(): Share[] {
    return this.#pilot?.shares() ?? [{ label: this.#setup.policy.name, settings: this.#setup.policy, weight: 1 }];
  }
}

function hasNewFeatures({ arm, row, since }: Entry, earlier: Catalogue): boolean {
  if (arm.features === undefined) return false;
  const before = since > earlier.version ? undefined : earlier.inRow(row)?.arm.features;
  return before !== arm.features && JSON.stringify(before) !== JSON.stringify(arm.features);
}
