import type { Occasion, Verdict } from "../core/decide.ts";
import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { DecideRequest } from "../core/request.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { byteLength, toBytes } from "../core/utf8.ts";
import type { Address } from "./address.ts";

/** The settings that a pack's decisions were made under. Later changes do not reach back to them. */
export interface Terms {
  /** The catalogue's version. */
  readonly version: number;
  readonly windowSeconds: number;
  readonly defaultReward: number;
  /** The holdout's share; 0 when these decisions say nothing of lift. */
  readonly holdout: number;
}

/**
 * The decisions that one isolate made for one scenario in a second or two: one queue message, and part of one row.
 * Both texts are JSON lists with an element for each decision. Joining reads only the short `heads`.
 */
export interface Pack extends Terms {
  readonly second: number;
  readonly id: number;
  readonly heads: Uint8Array;
  readonly details: Uint8Array;
}

export const DEFERRED = 1;
export const HOLDOUT = 2;
export const PASSED_ARMS = 4;

/** Milliseconds after the pack's second, flags, the chosen arms, the visitor, the caller's event id and slot ids. */
export type Head = [number, number, (string | null)[], (string | null)?, (string | null)?, (string | null)[]?];

/** The request's facts, then each choice's probability and path. `null` once its visitor has been erased. */
export type Detail = [Occasion, number[], string[]] | null;

/** A decision in the form that a pack holds. */
export interface Draft {
  readonly time: number;
  readonly choices: number;
  /** The head's text after its time. */
  readonly head: string;
  readonly detail: string;
  readonly bytes: number;
}

/** A message is billed by each 64,000 bytes. */
const PACK_BYTES = 63_000;
/** What a pack adds to a draft: its time, and two commas. */
const FRAMING_BYTES = 8;

export function termsOf({ settings, catalogue }: Snapshot): Terms {
  const { windowSeconds, default: defaultReward } = settings.reward;
  return {
    version: catalogue.version,
    windowSeconds,
    defaultReward,
    holdout: settings.serve === "policy" ? settings.holdout : 0,
  };
}

export function draftOf({ occasion, choices, holdout, visitor }: Verdict, { defer, eventId }: DecideRequest): Draft {
  const flags = (defer ? DEFERRED : 0) | (holdout ? HOLDOUT : 0) | (occasion.arms ? PASSED_ARMS : 0);
  const arms = choices.map((choice) => choice?.arm ?? null);
  const slotIds = occasion.slots?.some(({ id }) => id) ? [occasion.slots.map(({ id }) => id)] : [];
  const head = JSON.stringify(visitor || eventId ? [flags, arms, visitor, eventId, ...slotIds] : [flags, arms]).slice(
    1,
  );
  const facts = occasion.arms
    ? { ...occasion, arms: occasion.arms.map((arm) => ({ ...arm, payload: undefined })) }
    : occasion;
  const detail = JSON.stringify([
    facts,
    choices.map((choice) => choice?.probability ?? 0),
    choices.map((choice) => choice?.path ?? ""),
  ]);
  const bytes = byteLength(head) + byteLength(detail);
  if (bytes > LIMITS.decisionBytes) {
    throw new InputError(
      `context, eligible, exclude, items and arms come to more than ${LIMITS.decisionBytes} bytes; send less`,
      "too_large",
    );
  }
  return { time: occasion.time, choices: choices.length, head, detail, bytes };
}

/** Collects decisions into a pack. */
export class PackWriter {
  readonly terms: Terms;
  readonly #second: number;
  readonly #id: number;
  readonly #heads: string[] = [];
  readonly #details: string[] = [];
  #bytes = 0;
  #choices = 0;

  constructor(terms: Terms, opened: number, id: number) {
    this.terms = terms;
    this.#second = Math.floor(opened / 1000);
    this.#id = id;
  }

  get choices(): number {
    return this.#choices;
  }

  /** An empty pack takes any draft, since `draftOf` has bounded its size. */
  fits({ bytes }: Draft): boolean {
    return this.#bytes === 0 || this.#bytes + bytes <= PACK_BYTES;
  }

  /** Returns the address of the decision's first choice. */
  add({ time, choices, head, detail, bytes }: Draft): Address {
    this.#heads.push(`[${time - this.#second * 1000},${head}`);
    this.#details.push(detail);
    this.#bytes += bytes + FRAMING_BYTES;
    this.#choices += choices;
    return { second: this.#second, pack: this.#id, index: this.#choices - choices };
  }

  close(): Pack {
    return {
      ...this.terms,
      second: this.#second,
      id: this.#id,
      heads: toBytes(`[${this.#heads}]`),
      details: toBytes(`[${this.#details}]`),
    };
  }
}

const decoder = new TextDecoder();

export function readHeads({ heads }: Pack): Head[] {
  return JSON.parse(decoder.decode(heads));
}

export function readDetails({ details }: Pack): Detail[] {
  return JSON.parse(decoder.decode(details));
}

export function sameTerms(a: Terms, b: Terms): boolean {
  return (
    a.version === b.version &&
    a.windowSeconds === b.windowSeconds &&
    a.defaultReward === b.defaultReward &&
    a.holdout === b.holdout
  );
}
