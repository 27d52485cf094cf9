import * as v from "valibot";
import { idSchema } from "../core/arm.ts";
import { fields, InputError, parse, parseJson, wholeBetween } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { placeOf } from "../ledger/book.ts";
import { type ClaimRecord, eventKey } from "../ledger/claims.ts";
import { reconfigure } from "../ledger/configure.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { observationsOf, type Part, teachAll } from "../ledger/teach.ts";
import { parseAddress } from "../wire/address.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { digestOf } from "../wire/secrets.ts";
import { adoptingHistory, type History, historyFields, lessonsOf } from "./lessons.ts";
import { Probation, type Ruling, type SavedProbation } from "./probation.ts";

const IMPORTS = "import/sources";
const PROBATION = "probation";

export interface Imports {
  /** What has become of the history: `probation` while the serving model holds it. */
  state: "none" | "probation" | "retrained" | Ruling;
  /** How many rows of each source have been taken. */
  readonly sources: { readonly source: string; rows: number }[];
}

export interface Imported {
  readonly source: string;
  readonly imported: number;
  /** Rows that had been imported before, or are this scenario's own decisions. */
  readonly repeated: number;
  /** Rows whose arms the scenario lacks. */
  readonly skipped: number;
}

export const importSchema = fields({
  ...historyFields,
  /** Names a history that comes in several requests. If left out, a request is known by its content. */
  source: v.optional(idSchema),
  /** How many of the source's rows come before these. */
  offset: v.optional(wholeBetween(0, 1e12), 0),
});

type ImportRequest = History & { readonly source: string; readonly offset: number };

export function parseImport(json: string): ImportRequest {
  const { source, ...request } = parse(importSchema, parseJson(json));
  const [field, most] = request.events
    ? (["events", LIMITS.importEvents] as const)
    : (["totals", LIMITS.importTotals] as const);
  if ((request[field]?.length ?? 0) > most)
    throw new InputError(
      `${field} has more than ${most} rows; send them in parts, with source and offset`,
      "too_large",
    );
  return { ...request, source: source ?? digestOf(JSON.stringify(request[field] ?? [])) };
}

export function importsOf({ records }: Ledger): Imports {
  return records.read<Imports>(IMPORTS) ?? { state: "none", sources: [] };
}

/** A ledger is dropped when a transaction fails, and its probation with it. */
const opened = new WeakMap<Ledger, Probation>();

function probationOf(ledger: Ledger): Probation {
  let probation = opened.get(ledger);
  if (!probation) {
    const saved = ledger.records.read<SavedProbation>(PROBATION);
    probation = saved ? Probation.load(saved, ledger.setup) : Probation.begin(ledger.learner, ledger.setup);
    opened.set(ledger, probation);
  }
  probation.learner.configure(ledger.setup);
  return probation;
}

export function endProbation(ledger: Ledger, state: Imports["state"]): void {
  const imports = importsOf(ledger);
  if (imports.state !== "probation") return;
  ledger.records.write<Imports>(IMPORTS, { ...imports, state });
  ledger.records.delete(PROBATION);
  opened.delete(ledger);
}

/** Teaches a pass of live data, which also judges any history that is on probation. */
export function teachLive(ledger: Ledger, parts: readonly Part[]): void {
  if (importsOf(ledger).state !== "probation") {
    teachAll(ledger, parts);
    return;
  }
  const probation = probationOf(ledger);
  const ruling = probation.learn(ledger.changeLearner(), observationsOf(parts));
  if (!ruling) {
    ledger.records.write(PROBATION, probation.save());
    return;
  }
  ledger.replaceLearner(probation.learner);
  endProbation(ledger, ruling);
}

/** Whether an event was exported from this very log. */
function isOwn(ledger: Ledger, { id, time }: LoggedEvent): boolean {
  if (id === undefined) return false;
  const address = ledger.records.read<ClaimRecord>(eventKey(id))?.address ?? parseAddress(id);
  return time !== undefined && address !== undefined && placeOf(ledger, address)?.line.time === time;
}

export function importHistory(
  ledger: Ledger,
  { source, offset, events, totals, skipUnknown }: ImportRequest,
): Imported {
  const imports = ledger.records.edit(IMPORTS, () => importsOf(ledger));
  const known = imports.sources.find((each) => each.source === source);
  const taken = known?.rows ?? offset;
  if (offset > taken) throw new InputError(`offset must be at most ${taken}, the rows taken so far`, "conflict");
  if (!known && imports.sources.length >= LIMITS.importSources)
    throw new InputError(`a scenario takes at most ${LIMITS.importSources} sources; send parts under one`, "conflict");

  const fresh = {
    events: events?.slice(taken - offset).filter((event) => !isOwn(ledger, event)),
    totals: totals?.slice(taken - offset),
  };
  const catalogue = adoptingHistory(ledger.catalogue, fresh);
  if (catalogue !== ledger.catalogue) reconfigure(ledger, ledger.settings, catalogue);
  const { range } = ledger.setup;
  const { observations, skipped } = lessonsOf({ ...fresh, skipUnknown }, catalogue, range);
  if (observations.length > 0) {
    const probation = probationOf(ledger);
    probation.admit(ledger.changeLearner(), observations);
    ledger.records.write(PROBATION, probation.save());
    imports.state = "probation";
  }
  const [sent, unseen] = [(events ?? totals ?? []).length, (fresh.events ?? fresh.totals ?? []).length];
  if (known) known.rows = Math.max(taken, offset + sent);
  else imports.sources.push({ source, rows: offset + sent });
  return { source, imported: unseen - skipped, repeated: sent - unseen, skipped };
}
