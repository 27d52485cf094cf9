import * as v from "valibot";
import type { Arm } from "../core/arm.ts";
import { fields, wholeBetween } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { readColumn } from "../ledger/counts/columns.ts";
import { noiseOf } from "../ledger/counts/noise.ts";
import { latestPart } from "../ledger/counts/panel.ts";
import { studyOf } from "../ledger/counts/study.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isOmitted } from "../ledger/omit.ts";
import { type ArmStats, armCounts, armStats } from "../ledger/stats.ts";
import { type Contest, type Standing, Standings } from "./standings.ts";

function whole(min: number, max: number, fallback: number): v.GenericSchema<string | undefined, number> {
  return v.optional(v.pipe(v.string(), v.transform(Number), wholeBetween(min, max)), String(fallback));
}

export const armQuerySchema = fields({
  /** Part of an id or an item, in any letter case. */
  search: v.optional(v.string(), ""),
  id: v.optional(v.string()),
  item: v.optional(v.string()),
  sort: v.optional(v.picklist(["estimate", "decisions", "listed"]), "estimate"),
  offset: whole(0, LIMITS.arms + LIMITS.adoptedArms, 0),
  limit: whole(1, 200, 25),
});

export interface ArmRow extends Omit<ArmStats, "id" | "item">, Standing {
  readonly arm: Arm;
}

export interface ArmPage {
  /** How many arms match. */
  readonly total: number;
  readonly arms: ArmRow[];
}

export interface SegmentRow extends Contest {
  readonly field: string;
  readonly value: string;
  readonly decisions: number;
}

const RECENT_SHARE = 0.15;
/** A larger catalogue has too few periods for its latest to be recent. */
const MOST_ARMS_REFITTED = 10_000;
const FEWEST_IN_SEGMENT = 50;
const known = new WeakMap<Ledger, { readonly model: number; readonly standings: Standings }>();

/** Worked out once for each lesson or change of arms, both of which move the model's version. */
export function standingsOf(ledger: Ledger): Standings {
  const model = ledger.head.modelVersion;
  const cached = known.get(ledger);
  if (cached?.model === model) return cached.standings;
  const standings = new Standings(studyOf(ledger).panel, ledger.catalogue.entries, noiseOf(ledger));
  known.set(ledger, { model, standings });
  return standings;
}

/** The arm that has clearly led over the latest part of the scenario's life, if that is not `leader`. */
export function newLeader(ledger: Ledger, leader: string): string | null {
  if (ledger.catalogue.rows > MOST_ARMS_REFITTED) return null;
  const recent = latestPart(studyOf(ledger).panel, RECENT_SHARE);
  const contest = new Standings(recent, ledger.catalogue.entries, noiseOf(ledger)).contest();
  return contest?.verdict === "winner" && contest.arm !== leader ? contest.arm : null;
}

export function armPage(ledger: Ledger, query: v.InferOutput<typeof armQuerySchema>): ArmPage {
  const standings = standingsOf(ledger);
  const { entries, beliefs } = standings;
  const search = query.search.trim().toLowerCase();
  const matches = [...entries.keys()].filter((place) => {
    const { id, item } = entries[place].arm;
    if (id !== (query.id ?? id) || item !== (query.item ?? item)) return false;
    return search === "" || id.toLowerCase().includes(search) || item?.toLowerCase().includes(search);
  });
  const decisions = readColumn(ledger, "tally", "decisions");
  const traffic = (place: number): number => decisions[entries[place].row] ?? 0;
  // Arms that have never been shown have only the prior, and go last.
  const quality = (place: number): number => (traffic(place) > 0 ? beliefs[place].angle : -1);
  const rank = query.sort === "estimate" ? quality : traffic;
  if (query.sort !== "listed") matches.sort((a, b) => rank(b) - rank(a));

  const page = matches.slice(query.offset, query.offset + query.limit);
  const counts = armStats(
    armCounts(
      ledger,
      page.map((place) => entries[place]),
    ),
  );
  const arms = page.map((place, i): ArmRow => {
    const { decisions, reward, events } = counts[i];
    return { arm: entries[place].arm, decisions, reward, events, ...standings.of(place) };
  });
  return { total: matches.length, arms };
}

/** The leading arm for each common value of each context field. */
export function segmentRows(ledger: Ledger): SegmentRow[] {
  const noise = noiseOf(ledger);
  return studyOf(ledger).census.fields.flatMap(({ path, segments }) => {
    const common = segments.filter(({ panel }) => panel.choices >= FEWEST_IN_SEGMENT);
    if (common.length < 2 || isOmitted(path, ledger.settings.log.omit)) return [];
    return common
      .sort((a, b) => b.panel.choices - a.panel.choices)
      .flatMap(({ value, panel }) => {
        const contest = new Standings(panel, ledger.catalogue.entries, noise).contest();
        return contest ? { field: path, value, decisions: Math.round(panel.choices), ...contest } : [];
      });
  });
}
