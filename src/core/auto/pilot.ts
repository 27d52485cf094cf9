import { groupsOf } from "../group.ts";
import type { ModelBank, ModelStates } from "../learning/bank.ts";
import type { SharedWorld } from "../learning/world.ts";
import { softmax, sum } from "../maths.ts";
import type { Example, ModelRecipe } from "../models/model.ts";
import { MANY_ARMS } from "../policies/drift.ts";
import type { Share } from "../policies/path.ts";
import { findPolicy } from "../policies/registry.ts";
import { autoReport, type Chronicle, newChronicle, record } from "./chronicle.ts";
import { evidence } from "./evidence.ts";
import { exp4 } from "./exp4.ts";
import type { Machine, MachineState, ModelRecord, PathRecord, Team } from "./machine.ts";
import type { AutoReport } from "./report.ts";
import { admitted, type Era, effortOf, reviewCostly, reviewEra } from "./rest.ts";
import { creditsOf, factsOf } from "./rules.ts";
import { type AutoSettings, candidatesOf } from "./settings.ts";
import { type Bundle, bundlesOf, sharesOf } from "./shares.ts";
import { type Leaf, leavesOf } from "./tree.ts";

export interface PilotState extends MachineState {
  /** The tree that the lists below belong to, one place for each leaf. */
  readonly tree: string;
  /** Each leaf's share before any evidence; 0 where a rule prunes it. */
  credits: number[];
  readonly paths: PathRecord[];
  /** The models of the leaves that are not pruned. */
  models: [key: string, record: ModelRecord][];
  readonly chronicle: Chronicle;
  readonly era: Era;
  reviewAt: number;
}

/** Rules and rests are reviewed at least this often, in observations. */
const REVIEW_EVERY = 500;

/** The multi-level meta bandit of Xie, Yin and Xu's AutoBandit: a policy over policies and their parameters. */
export class Pilot {
  readonly state: PilotState;
  readonly #world: SharedWorld;
  readonly #bank: ModelBank;
  readonly #machine: Machine;
  readonly #leaves: Leaf[];
  readonly #recipes: ModelRecipe[];
  #teams: (Team & { readonly members: readonly number[] })[] = [];
  #bundles: Bundle[] = [];

  /** Continues from `saved` if that was the same tree. */
  constructor(settings: AutoSettings, world: SharedWorld, bank: ModelBank, saved?: PilotState, models?: ModelStates) {
    this.#world = world;
    this.#bank = bank;
    this.#machine = settings.machine === "exp4" ? exp4 : evidence;
    this.#leaves = leavesOf(candidatesOf(settings), findPolicy);
    this.#recipes = this.#leaves.map(({ policy, values }) => policy.model(values));
    const tree = JSON.stringify([
      settings.machine ?? "evidence",
      this.#leaves.map(({ id }, i) => [id, this.#recipes[i].key]),
    ]);
    if (saved?.tree === tree) {
      this.state = saved;
      this.#run(models);
      return;
    }
    const paths = this.#leaves.map(() => ({ gain: 0, variance: 0 }));
    const kept = saved?.models ?? [];
    this.state = {
      tree,
      credits: [],
      paths,
      models: kept,
      chronicle: newChronicle(),
      era: { since: 0 },
      reviewAt: 0,
      noise: 0,
      allowance: 0,
    };
    this.review(models);
  }

  /** Scores every path on a batch, before the models learn it. Until they are `schooled`, their guesses say nothing. */
  judge(examples: readonly Example[], schooled: boolean): void {
    if (this.#world.rewards.count >= this.state.reviewAt) this.review();
    if (schooled) this.#machine.teach(examples, this.#teams, this.#world, this.state);
  }

  effortOf(key: string): number {
    const [, standing] = this.state.models.find(([each]) => each === key) as [string, ModelRecord];
    return effortOf(standing, this.#world.rewards.count);
  }

  /** Keeps the present weights for the report, now and then. */
  note(): void {
    record(this.state.chronicle, this.#world.rewards.count, () => this.#weights());
  }

  /** Applies the rules, and rests or wakes costly models. */
  review(models?: ModelStates): void {
    const { state } = this;
    const { count } = this.#world.rewards;
    const weights = this.#weights();
    const byModel = new Map<string, number>();
    for (const { members, record: standing } of this.#teams) {
      const { key, costly } = this.#recipes[members[0]];
      const weight = sum(members.map((leaf) => weights[leaf]));
      byModel.set(key, weight);
      if (costly) reviewCostly(standing, weight, count, state.era);
    }
    if (byModel.size > 0) reviewEra(state.era, state.models, byModel, count);
    state.credits = creditsOf(this.#leaves, factsOf(this.#world));
    const known = new Map(state.models);
    const wanted = new Set(this.#recipes.filter((_, i) => state.credits[i] > 0).map(({ key }) => key));
    state.models = [...wanted].map((key) => [key, admitted(known.get(key), count)]);
    if (state.models.every(([, { resting }]) => resting)) state.models[0][1].resting = false;
    state.reviewAt = count + Math.min(REVIEW_EVERY, count / 4);
    this.#run(models);
  }

  shares(): Share[] {
    return sharesOf(this.#bundles, this.#weights());
  }

  report(): AutoReport {
    const weights = this.#weights();
    const running = new Set(this.#teams.flatMap(({ members }) => members));
    const standings = this.#leaves.map((leaf, index) => {
      const idle = this.state.credits[index] > 0 ? ("resting" as const) : ("pruned" as const);
      return { leaf, index, weight: weights[index], status: running.has(index) ? ("active" as const) : idle };
    });
    return autoReport(standings, this.state.chronicle, this.#world.rewards.count);
  }

  #run(saved?: ModelStates): void {
    const { credits, paths, models } = this.state;
    const records = new Map(models);
    const running = [...this.#leaves.keys()].filter(
      (i) => credits[i] > 0 && !records.get(this.#recipes[i].key)?.resting,
    );
    const groups = groupsOf(running, (i) => this.#recipes[i].key);
    this.#bank.run(
      groups.map(([i]) => this.#recipes[i]),
      saved,
    );
    this.#teams = groups.map((members) => {
      const { key } = this.#recipes[members[0]];
      const [model, standing] = [this.#bank.model(key), records.get(key) as ModelRecord];
      return {
        members,
        model,
        record: standing,
        leaves: members.map((i) => this.#leaves[i]),
        paths: members.map((i) => paths[i]),
      };
    });
    const many = this.#world.catalogue.rows > MANY_ARMS;
    this.#bundles = this.#teams.flatMap(({ members, model }) =>
      bundlesOf(
        members.map((index) => ({ leaf: this.#leaves[index], index })),
        many ? "many" : model.setContext ? "contextual" : "light",
      ),
    );
  }

  /** Each leaf's weight. A machine's weight for an option is the sum over the leaves below it. */
  #weights(): number[] {
    const { credits, paths } = this.state;
    const scores = this.#leaves.map(() => -Infinity);
    for (const { members, record: standing } of this.#teams) {
      for (const i of members) scores[i] = Math.log(credits[i]) + this.#machine.score(standing, paths[i]);
    }
    return softmax(scores);
  }
}
