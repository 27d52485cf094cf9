import * as v from "valibot";
import { amountSchema, idSchema } from "../core/arm.ts";
import { between, wholeBetween } from "../core/input.ts";
import { type Features, featuresSchema } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";

export interface LoggedArm {
  readonly id: string;
  readonly features?: Features;
}

/** One choice and what it earned. The choices of one decision follow each other and share its `id`. */
export interface LoggedEvent {
  /** Milliseconds since 1970. */
  readonly time?: number;
  readonly id?: string;
  readonly context?: Features;
  /** The arms that this slot was drawn from, `arm` among them, as they were then. Left out, it means every arm. */
  readonly eligible?: readonly LoggedArm[];
  readonly arm: string;
  /** The position in a slate, from 0. */
  readonly slot?: number;
  readonly item?: string;
  /** The chance that this slot got this arm, given the slots before it. */
  readonly probability: number;
  readonly path?: string;
  readonly reward: number;
  /** How many choices this one stands for, in a log that keeps only a sample. 1 if left out. */
  readonly weight?: number;
}

/** Events in the order they were decided. */
export type Log = (Iterable<LoggedEvent> | AsyncIterable<LoggedEvent>) & {
  /** The events' arms alone, where that is quicker to read. */
  shown?(): AsyncIterable<Pick<LoggedEvent, "arm" | "eligible">>;
};

/** How many slots of a slate came before this choice. Each item's choice stands alone. */
export function positionOf({ slot = 0, item }: LoggedEvent): number {
  return item === undefined ? slot : 0;
}

/** Below this a probability is a mistake, and the cube of its inverse would swamp every sum. */
export const LEAST_PROBABILITY = 1e-30;

/** Fields that it does not know are dropped, so that a log may carry more than evaluation needs. */
export const eventSchema: v.GenericSchema<LoggedEvent> = v.pipe(
  v.object(
    {
      time: v.optional(between(-8.64e15, 8.64e15)),
      id: v.optional(v.string()),
      context: v.optional(featuresSchema),
      eligible: v.optional(v.array(v.object({ id: idSchema, features: v.optional(featuresSchema) }))),
      arm: idSchema,
      slot: v.optional(wholeBetween(0, LIMITS.choicesPerDecision)),
      item: v.optional(idSchema),
      probability: between(LEAST_PROBABILITY, 1),
      path: v.optional(v.string()),
      reward: amountSchema,
      weight: v.optional(between(1e-12, 1e12)),
    },
    ({ expected }) => (expected === "Object" ? "must be an object" : "is required"),
  ),
  v.forward(
    v.check(({ arm, eligible }) => eligible?.some(({ id }) => id === arm) ?? true, "must be one of the eligible arms"),
    ["arm"],
  ),
);
