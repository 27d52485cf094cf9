import type { Arm } from "../core/arm.ts";
import type { LearnerReport } from "../core/auto/report.ts";
import type { Catalogue } from "../core/catalogue.ts";
import type { Choice } from "../core/choice.ts";
import { pack } from "../core/codec.ts";
import { decide } from "../core/decide.ts";
import { copyJson, type Features } from "../core/json.ts";
import { Learner } from "../core/learner.ts";
import type { Observation } from "../core/observation.ts";
import { Random } from "../core/random.ts";
import { type DecideRequest, parseRequest } from "../core/request.ts";
import { adopting, catalogueOf, withArms } from "../core/revision.ts";
import { rewardRange } from "../core/reward.ts";
import { learnerSetup, parseArms, parseScenario, type ScenarioInput, type Settings } from "../core/settings.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { restoreCatalogue, type StoredCatalogue, storeCatalogue } from "../core/stored-catalogue.ts";
import { young } from "../core/young.ts";
import { adoptingHistory, type History, lessonsOf, parseHistory } from "../history/lessons.ts";
import { Probation, type SavedProbation } from "../history/probation.ts";
import { type ArmEstimate, estimatesOf } from "./estimates.ts";
import { checkFeedback, type Decision, type Feedback, observationsOf, passedArms } from "./feedback.ts";
import { readSaved } from "./saved.ts";

export interface BanditOptions {
  /** Makes every draw repeatable. Random if left out. */
  readonly seed?: number;
  /** The clock, in milliseconds since 1970, for arms with start and end times. */
  readonly now?: () => number;
}

interface Saved {
  readonly format: typeof FORMAT;
  readonly settings: string;
  readonly catalogue: StoredCatalogue;
  readonly learner: Uint8Array;
  readonly probation?: SavedProbation;
  readonly random: Int32Array;
  readonly salt: string;
  readonly decisions: number;
}

const FORMAT = "edgebandit/bandit/1";

/** The service's learner and decision code, for a program that joins its own rewards. */
export class Bandit {
  #settings: Settings;
  #catalogue: Catalogue;
  #learner: Learner;
  #probation: Probation | undefined;
  #random: Random;
  #salt: string;
  #decisions = 0;
  #snapshot: Snapshot | undefined;
  readonly #now: () => number;

  constructor(scenario: ScenarioInput, { seed = Math.random(), now = Date.now }: BanditOptions = {}) {
    const { settings, arms } = parseScenario(scenario, 0);
    this.#settings = settings;
    this.#catalogue = catalogueOf(structuredClone(arms));
    this.#random = new Random(seed);
    this.#salt = `${this.#random.bits()}.${this.#random.bits()}`;
    this.#learner = new Learner(learnerSetup(settings, this.#catalogue), this.#random.bits());
    this.#now = now;
  }

  static load(bytes: Uint8Array, { now }: Pick<BanditOptions, "now"> = {}): Bandit {
    const saved = readSaved<Saved>(bytes, FORMAT, "Bandit");
    const bandit = new Bandit({ arms: [], policy: { name: "uniform" } }, { now });
    bandit.#settings = JSON.parse(saved.settings);
    bandit.#catalogue = restoreCatalogue(saved.catalogue);
    bandit.#learner = Learner.load(saved.learner, learnerSetup(bandit.#settings, bandit.#catalogue));
    bandit.#probation =
      saved.probation && Probation.load(saved.probation, learnerSetup(bandit.#settings, bandit.#catalogue));
    bandit.#random = new Random(saved.random);
    bandit.#salt = saved.salt;
    bandit.#decisions = saved.decisions;
    return bandit;
  }

  save(): Uint8Array {
    const saved: Saved = {
      format: FORMAT,
      settings: JSON.stringify(this.#settings),
      catalogue: storeCatalogue(this.#catalogue),
      learner: this.#learner.save(),
      probation: this.#probation?.save(),
      random: this.#random.state,
      salt: this.#salt,
      decisions: this.#decisions,
    };
    return pack(saved).slice();
  }

  decide(request: DecideRequest & { items: string[] }): Decision<Choice | null>;
  decide(request?: DecideRequest): Decision;
  decide(input: DecideRequest = {}): Decision<Choice | null> {
    const request = parseRequest(input);
    // The caller may reuse its object before the reward comes.
    request.context = copyJson(request.context);
    const { occasion, choices, holdout, ranking } = decide(this.#current(), request, this.#now(), true, this.#random);
    const id = request.eventId ?? this.#nextId();
    return young({ id, choices, holdout, ranking, occasion, version: this.#catalogue.version });
  }

  /** Learns a batch. If any of it is refused, none of it is learned. */
  learn(batch: readonly Feedback[]): void {
    checkFeedback(batch, rewardRange(this.#settings.reward));
    const catalogue = adopting(this.#catalogue, passedArms(batch));
    if (catalogue !== this.#catalogue) this.#configure(this.#settings, catalogue);
    const observations = observationsOf(batch, catalogue);
    if (observations.length > 0) this.#teach(observations);
    this.#snapshot = undefined;
  }

  /** Starts from logged choices or from totals per arm, until live data overrules or outgrows them. */
  warmStart(input: History): void {
    const history = parseHistory(input);
    const setup = learnerSetup(this.#settings, adoptingHistory(this.#catalogue, history));
    const { observations } = lessonsOf(history, setup.catalogue, setup.range);
    if (observations.length === 0) return;
    this.#configure(this.#settings, setup.catalogue);
    this.#probation ??= Probation.begin(this.#learner, setup);
    this.#probation.admit(this.#learner, observations);
    this.#snapshot = undefined;
  }

  /** Replaces the arms. Those that stay keep what they have learned. */
  setArms(arms: readonly Arm[]): void {
    this.#configure(this.#settings, withArms(this.#catalogue, structuredClone(parseArms(arms, this.#settings))));
  }

  /** Replaces the whole scenario, policy included, and keeps what still applies. */
  setScenario(scenario: ScenarioInput): void {
    const { settings, arms } = parseScenario(scenario, 0);
    this.#configure(settings, withArms(this.#catalogue, structuredClone(arms)));
  }

  /** Each arm's expected reward in a context. */
  estimates(context?: Features): ArmEstimate[] {
    return estimatesOf(this.#learner.scorer(), this.#catalogue, context);
  }

  /** What the policy says of itself: for the auto-pilot, its tree and weights. */
  report(): LearnerReport {
    return this.#learner.report();
  }

  /** In two small parts, because writing a new large number each time would cost a tenth of the decision. */
  #nextId(): string {
    const count = ++this.#decisions;
    return `${Math.floor(count / 256)}-${count % 256}`;
  }

  #current(): Snapshot {
    this.#snapshot ??= {
      settings: this.#settings,
      catalogue: this.#catalogue,
      scorer: this.#learner.scorer(),
      salt: this.#salt,
    };
    return this.#snapshot;
  }

  #teach(observations: readonly Observation[]): void {
    if (!this.#probation) this.#learner.learn(observations);
    else if (this.#probation.learn(this.#learner, observations)) {
      this.#learner = this.#probation.learner;
      this.#probation = undefined;
    }
  }

  #configure(settings: Settings, catalogue: Catalogue): void {
    this.#probation?.learner.configure(learnerSetup(settings, catalogue));
    this.#learner.configure(learnerSetup(settings, catalogue));
    this.#settings = settings;
    this.#catalogue = catalogue;
    this.#snapshot = undefined;
  }
}
