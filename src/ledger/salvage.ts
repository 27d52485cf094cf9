import { Learner } from "../core/learner.ts";
import { LEARNED, type Page, SKIPPED } from "./book.ts";
import type { Ledger } from "./ledger.ts";
import { type Part, teachAll } from "./teach.ts";

/** Each try saves or loads the learner. This many find two or three bad packs among hundreds. */
const TRIES = 40;

/** The page stays in the counts and the log, and teaches nothing more. */
function abandon({ head }: Ledger, page: Page): void {
  page.sample = 0;
  page.marks.forEach((mark, index) => {
    if (!(mark & LEARNED)) return;
    page.marks[index] = (mark & ~LEARNED) | SKIPPED;
    head.learned--;
    head.pipeline.failed++;
  });
}

/**
 * Teaches a pass that has made the policy throw. Halving finds the packs at fault and the rest are learned, so that
 * neither one odd decision nor a broken policy stops the agenda.
 */
export function salvage(ledger: Ledger, all: readonly Part[]): void {
  let sound = ledger.learner.save();
  let tries = 0;

  const isLearned = (parts: readonly Part[]): boolean => {
    try {
      teachAll(ledger, parts);
      sound = ledger.learner.save();
      return true;
    } catch {
      ledger.replaceLearner(Learner.load(sound, ledger.setup));
      return false;
    }
  };
  const teach = (parts: readonly Part[]): void => {
    if (tries++ < TRIES && isLearned(parts)) return;
    if (parts.length === 1 || tries >= TRIES) {
      for (const { page } of parts) abandon(ledger, page);
      return;
    }
    teach(parts.slice(0, parts.length >> 1));
    teach(parts.slice(parts.length >> 1));
  };
  teach(all);
}
