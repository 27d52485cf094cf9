import { InputError, parse, quote } from "../core/input.ts";
import type { DecideRequest } from "../core/request.ts";
import { decideOne } from "../edge/decisions.ts";
import type { Call } from "../edge/isolate.ts";
import { featuresOf } from "../wire/personalizer-features.ts";
import type { ServedChoice } from "../wire/served.ts";
import {
  type MultiSlotRankAnswer,
  multiSlotRankSchema,
  type RankAnswer,
  type RankRequest,
  rankSchema,
  type Slot,
} from "./protocol.ts";

function requestOf({
  contextFeatures,
  actions,
  excludedActions,
  eventId,
  deferActivation,
}: RankRequest): DecideRequest {
  return {
    context: featuresOf(contextFeatures ?? []),
    arms: actions.map(({ id, features }) => ({ id, features: featuresOf(features ?? []) })),
    exclude: excludedActions ?? undefined,
    eventId: eventId || crypto.randomUUID(),
    defer: deferActivation ?? false,
  };
}

function offeredIds({ actions, excludedActions }: RankRequest): string[] {
  const excluded = new Set(excludedActions);
  return actions.map(({ id }) => id).filter((id) => !excluded.has(id));
}

/** The baseline is the control, so the holdout measures lift over it and `serve: "control"` is apprentice mode. */
export async function rank(call: Call, scenario: string, body: unknown): Promise<RankAnswer> {
  const request = parse(rankSchema, body);
  const [baseline] = offeredIds(request);
  if (baseline === undefined) throw new InputError("excludedActions names every action; leave one to choose");
  const slots = [{ control: baseline }];
  const { id, choices, ranking } = await decideOne(call, scenario, { ...requestOf(request), slots, ranking: true });
  const { arm: chosen } = choices[0] as ServedChoice;
  const chances = new Map(ranking?.map(({ arm, probability }) => [arm, probability]));
  // Many callers show the head of the ranking, so the chosen action comes first. Excluded ones come last.
  const order = new Set([chosen, ...chances.keys(), ...request.actions.map((action) => action.id)]);
  return {
    ranking: [...order].map((action) => ({ id: action, probability: chances.get(action) ?? 0 })),
    eventId: id,
    rewardActionId: chosen,
  };
}

/** Slots are filled in order, so a slot that earlier ones could leave with no action keeps its baseline from them. */
function slotsOf(slots: readonly Slot[], offered: readonly string[]): DecideRequest["slots"] {
  const translated: DecideRequest["slots"] = [];
  const kept: string[] = [];
  for (const [i, { id, excludedActions, baselineAction }] of [...slots.entries()].reverse()) {
    const excluded = new Set([...(excludedActions ?? []), ...kept]);
    const allowed = offered.filter((action) => !excluded.has(action));
    if (!allowed.includes(baselineAction) || slots.findIndex((slot) => slot.baselineAction === baselineAction) < i) {
      throw new InputError(
        `slots[${i}].baselineAction ${quote(baselineAction)} must be one of the actions, not excluded, and no other slot's baseline`,
      );
    }
    if (allowed.length <= i) kept.push(baselineAction);
    translated[i] = { id, exclude: [...excluded], control: baselineAction };
  }
  return translated;
}

export async function rankSlots(call: Call, scenario: string, body: unknown): Promise<MultiSlotRankAnswer> {
  const request = parse(multiSlotRankSchema, body);
  const slots = slotsOf(request.slots, offeredIds(request));
  const { id, choices } = await decideOne(call, scenario, { ...requestOf(request), slots });
  return {
    slots: request.slots.map((slot, i) => ({ id: slot.id, rewardActionId: (choices[i] as ServedChoice).arm })),
    eventId: id,
  };
}
