import type { Catalogue } from "../../core/catalogue.ts";
import type { Json } from "../../core/json.ts";
import type { Observation } from "../../core/observation.ts";
import { hashText } from "../../core/random.ts";
import { isOmitted } from "../omit.ts";
import { addToPanel, follow, freshPanel, type Panel } from "./panel.ts";

/** The visitors for whom one field has one value. */
export interface Segment {
  readonly value: string;
  /** Contexts in this round. */
  seen: number;
  readonly panel: Panel;
}

export interface Field {
  readonly path: string;
  seen: number;
  segments: Segment[];
  /** A bit for the hash of each text in this round. */
  readonly texts: Uint32Array;
  /** Whether nearly every context of the last round had a text of its own here. */
  runaway: boolean;
}

/** The fields of recent contexts. After each round, rare fields and values make way for others. */
export interface Census {
  contexts: number;
  fields: Field[];
}

const ROUND = 1_000;
const MOST_SEGMENTED_ARMS = 32;
const RUNAWAY_TEXTS = 900;
const RARE = 5;
const MOST_FIELDS = 24;
const MOST_SEGMENTS = 10;
const LONGEST_VALUE = 60;
const PERIODS = 6;
const BITS = 8192;

/** Linear counting: the number of distinct texts that would leave this many bits clear. */
function distinctTexts({ texts }: Field): number {
  let clear = BITS;
  for (let word of texts) for (; word !== 0; word &= word - 1) clear--;
  return BITS * Math.log(BITS / clear);
}

function endRound(census: Census): void {
  census.contexts = 0;
  census.fields = census.fields.filter(({ seen }) => seen >= RARE);
  for (const field of census.fields) {
    field.runaway = distinctTexts(field) > (field.runaway ? RUNAWAY_TEXTS / 2 : RUNAWAY_TEXTS);
    field.segments = field.segments.filter(({ seen }) => seen >= RARE);
    for (const counted of [field, ...field.segments]) counted.seen = 0;
    field.texts.fill(0);
  }
}

function eachLeaf(value: Json, path: string, visit: (path: string, value: string | number | boolean) => void): void {
  if (value === null || value === undefined || Array.isArray(value)) return;
  if (typeof value !== "object") visit(path, value);
  else
    for (const name in value) eachLeaf((value as Record<string, Json>)[name], path ? `${path}.${name}` : name, visit);
}

/** Counts the fields of these observations' contexts, and adds each observation to its segments. */
export function survey(
  census: Census,
  observations: readonly Observation[],
  catalogue: Catalogue,
  omit: readonly string[],
): void {
  const segmented = catalogue.rows <= MOST_SEGMENTED_ARMS && catalogue.items.size === 0;
  for (const field of census.fields) {
    if (!segmented || isOmitted(field.path, omit)) field.segments = [];
    for (const { panel } of field.segments) follow(panel, catalogue, PERIODS);
  }
  observations.forEach((observation, i) => {
    // The choices of one decision share its context, which is counted once.
    const isNew =
      observation.weight > 0 && (!observation.context || observation.context !== observations[i - 1]?.context);
    if (!isNew && !segmented) return;
    eachLeaf(observation.context, "", (path, value) => {
      let field = census.fields.find((known) => known.path === path);
      if (!field) {
        if (census.fields.length === MOST_FIELDS) return;
        field = { path, seen: 0, segments: [], texts: new Uint32Array(BITS / 32), runaway: false };
        census.fields.push(field);
      }
      field.seen += Number(isNew);
      // Text of several words is learned from word by word, however much it varies.
      if (typeof value === "string" && !value.includes(" ")) {
        const bit = hashText(value) % BITS;
        field.texts[bit >> 5] |= 1 << bit;
      } else if (typeof value === "number" && !Number.isInteger(value)) return;

      const text = String(value);
      if (!segmented || field.runaway || text.length > LONGEST_VALUE) return;
      let segment = field.segments.find((known) => known.value === text);
      if (!segment) {
        if (field.segments.length === MOST_SEGMENTS || isOmitted(path, omit)) return;
        segment = { value: text, seen: 0, panel: freshPanel(catalogue) };
        field.segments.push(segment);
      }
      segment.seen++;
      addToPanel(segment.panel, observation, catalogue.rows, PERIODS);
    });
    if (isNew && ++census.contexts === ROUND) endRound(census);
  });
}
