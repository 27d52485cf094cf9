import type { Entry } from "./catalogue.ts";
import { type Chance, type Choice, choiceOf } from "./choice.ts";
import type { Random } from "./random.ts";
import { draw, holdoutDraw } from "./sampler.ts";
import type { Snapshot } from "./snapshot.ts";

/** The chances that the owner has fixed for a list of arms. */
interface Fixed {
  /** Even over the pinned arms, if there are any. */
  readonly pinned: Float64Array | undefined;
  /** Even over the controls, or else over all: what the holdout gets. */
  readonly control: Float64Array;
}

function evenOver(arms: readonly Entry[], isIn: (entry: Entry) => boolean | undefined): Float64Array | undefined {
  let count = 0;
  for (const entry of arms) if (isIn(entry)) count++;
  return count === 0 ? undefined : new Float64Array(arms.length).map((_, i) => (isIn(arms[i]) ? 1 / count : 0));
}

const isPinned = ({ arm }: Entry): boolean | undefined => arm.pinned;
const isControl = ({ arm }: Entry): boolean | undefined => arm.control;

/** Short lists are made anew for each item of each request, so their even chances are shared by length. */
const UNIFORM = Array.from({ length: 33 }, (_, length) => new Float64Array(length).fill(1 / length));

/** Most requests share one list, which is searched once. */
let latest: { readonly arms: readonly Entry[]; readonly fixed: Fixed } | undefined;

function fixedFor(arms: readonly Entry[]): Fixed {
  if (latest?.arms !== arms) {
    const control =
      evenOver(arms, isControl) ?? UNIFORM[arms.length] ?? new Float64Array(arms.length).fill(1 / arms.length);
    latest = { arms, fixed: { pinned: evenOver(arms, isPinned), control } };
  }
  return latest.fixed;
}

function mixed(share: number, untreated: number, treated: number): number {
  return Math.min(1, share * untreated + (1 - share) * treated);
}

function rankingOf(arms: readonly Entry[], share: number, untreated: Float64Array, treated: Float64Array): Chance[] {
  return arms
    .map(({ arm }, i) => ({ arm: arm.id, probability: mixed(share, untreated[i], treated[i]) }))
    .sort((a, b) => b.probability - a.probability);
}

function only(arms: readonly Entry[], id: string): Float64Array | undefined {
  return evenOver(arms, ({ arm }) => arm.id === id);
}

/** One request's draws: a mixture of the holdout's way of choosing and the policy's. */
export class Drawing {
  readonly holdout: boolean;
  ranking: Chance[] | undefined;
  readonly #snapshot: Snapshot;
  readonly #random: Random;
  readonly #visitor: string | undefined;
  readonly #wantsRanking: boolean;
  /** The chance that the request is in the holdout, given the slots drawn so far. */
  #share: number;

  constructor(snapshot: Snapshot, random: Random, visitor: string | undefined, wantsRanking: boolean) {
    this.#snapshot = snapshot;
    this.#random = random;
    this.#visitor = visitor;
    this.#wantsRanking = wantsRanking;
    this.#share = snapshot.settings.serve === "control" ? 1 : snapshot.settings.holdout;
    this.holdout = this.#share > 0 && holdoutDraw(visitor, random) < this.#share;
  }

  choose(arms: readonly Entry[], slot: number, inSlate: boolean, controlId?: string): Choice {
    const { scorer, settings } = this.#snapshot;
    const share = this.#share;
    const { pinned, control } = fixedFor(arms);
    const treated = pinned ?? scorer.probabilities(arms, slot);
    const untreated = (controlId !== undefined && only(arms, controlId)) || control;
    const index = draw(arms, this.holdout ? untreated : treated, slot, this.#visitor, this.#random);

    const probability = arms.length === 1 ? 1 : mixed(share, untreated[index], treated[index]);
    if (inSlate) this.#share = Math.min(1, (share * untreated[index]) / probability);
    if (this.#wantsRanking) this.ranking ??= rankingOf(arms, share, untreated, treated);

    let path = settings.serve === "control" ? "control" : "holdout";
    if (!this.holdout) path = pinned ? "pinned" : scorer.path(index, this.#random.uniform());
    return choiceOf(arms[index], probability, path);
  }
}
