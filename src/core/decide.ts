import type { Catalogue } from "./catalogue.ts";
import { type Chance, type Choice, choiceOf } from "./choice.ts";
import { Drawing } from "./drawing.ts";
import { InputError, quote } from "./input.ts";
import type { Random } from "./random.ts";
import type { DecideRequest } from "./request.ts";
import { eligibleArms, type Filter, slotArms } from "./roster.ts";
import { visitorOf } from "./sampler.ts";
import type { Snapshot } from "./snapshot.ts";
import { young } from "./young.ts";

/** A request's facts, enough to learn from it later. */
export interface Occasion extends Filter, Pick<DecideRequest, "context"> {}

export interface Verdict {
  readonly occasion: Occasion;
  /** `null` stands for an item with no eligible arm. */
  readonly choices: (Choice | null)[];
  readonly holdout: boolean;
  readonly visitor: string | undefined;
  readonly ranking: Chance[] | undefined;
}

function slate(drawing: Drawing, catalogue: Catalogue, filter: Filter, count: number): Choice[] {
  const pool = eligibleArms(catalogue, filter);
  if (count === 1 && pool.length > 0 && !filter.slots) return [drawing.choose(pool, 0, false)];
  const choices: Choice[] = [];
  const earlier: string[] = [];
  for (let slot = 0; slot < count; slot++) {
    const arms = slotArms(pool, filter, earlier);
    if (arms.length === 0) {
      // A pause must not break a page, so a plain slate comes back short. Named slots have to line up.
      if (slot > 0 && !filter.slots) break;
      const cause = filter.slots ? `slots[${slot}].exclude` : "exclude";
      throw new InputError(
        `no arm is eligible; check eligible and ${cause}, and that the arms are not all paused, ended or restricted`,
        "no_eligible_arm",
      );
    }
    const choice = drawing.choose(arms, slot, true, filter.slots?.[slot].control);
    choices.push(choice);
    earlier.push(choice.arm);
  }
  return choices;
}

function preview(catalogue: Catalogue, id: string): Choice {
  const entry = catalogue.get(id);
  if (!entry) throw new InputError(`preview names ${quote(id)}, which is not an arm of this scenario`);
  return choiceOf(entry, 1, "preview");
}

/** Decides one request. The library and the service both come here. */
export function decide(
  snapshot: Snapshot,
  request: DecideRequest,
  time: number,
  keyed: boolean,
  random: Random,
): Verdict {
  const { catalogue, scorer, salt } = snapshot;
  const { context, eligible, exclude, slots, items, arms, userId, count = 1 } = request;
  const occasion: Occasion = young({ time, keyed, context, eligible, exclude, slots, items, arms });
  const visitor = userId === undefined ? undefined : visitorOf(userId, salt);
  if (request.preview !== undefined) {
    return { occasion, choices: [preview(catalogue, request.preview)], holdout: false, visitor, ranking: undefined };
  }

  scorer.setContext(context);
  const drawing = new Drawing(snapshot, random, visitor, request.ranking === true);
  const choices = items
    ? items.map((item) => {
        const covers = eligibleArms(catalogue, occasion, item);
        return covers.length > 0 ? drawing.choose(covers, 0, false) : null;
      })
    : slate(drawing, catalogue, occasion, slots?.length ?? count);
  return { occasion, choices, holdout: drawing.holdout, visitor, ranking: drawing.ranking };
}
