import { clamp } from "../../core/maths.ts";
import type { Observation } from "../../core/observation.ts";
import type { Ledger } from "../ledger.ts";
import { type Census, survey } from "./census.ts";
import { addToPanel, follow, freshPanel, type Panel } from "./panel.ts";

/** What the owner is shown of the lessons. It is apart from the models, so it means the same under every policy. */
export interface Study {
  readonly panel: Panel;
  readonly census: Census;
}

const KEY = "study";
/** A large catalogue gets fewer periods, which costs precision and adds no bias. */
const MOST_CELLS = 100_000;

export function studyOf({ records, catalogue }: Ledger): Study {
  return records.read<Study>(KEY) ?? { panel: freshPanel(catalogue), census: { contexts: 0, fields: [] } };
}

/** Only a slate's first slot is studied: it is the one place where every arm competes on equal terms. */
export function studyLesson(ledger: Ledger, lesson: readonly Observation[]): void {
  const observations = lesson.filter(({ slot, chosen }) => slot === 0 && chosen.row >= 0);
  if (observations.length === 0) return;
  const { catalogue, settings } = ledger;
  const { panel, census } = ledger.records.edit(KEY, () => studyOf(ledger));
  const periods = clamp(Math.floor(MOST_CELLS / catalogue.rows), 2, 32);
  follow(panel, catalogue, periods);
  for (const observation of observations) addToPanel(panel, observation, catalogue.rows, periods);
  survey(census, observations, catalogue, settings.log.omit);
}
