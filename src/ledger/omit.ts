import type { Features, Json } from "../core/json.ts";
import { type Book, pagesOf, rewritePack } from "./book.ts";
import type { Ledger } from "./ledger.ts";
import { nextLesson } from "./maturity.ts";

/** Whether `log.omit` names the field at this dotted path, or one that holds it. */
export function isOmitted(path: string, omit: readonly string[]): boolean {
  return omit.some((omitted) => path === omitted || path.startsWith(`${omitted}.`));
}

/** `value` without its omitted fields. A path passes through lists. */
export function omitting<Value extends Json>(value: Value, omit: readonly string[], prefix = ""): Value {
  if (omit.length === 0 || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => omitting(element, omit, prefix)) as Json as Value;
  const kept = Object.entries(value as Features).filter(([name]) => !isOmitted(prefix + name, omit));
  return Object.fromEntries(kept.map(([name, field]) => [name, omitting(field, omit, `${prefix}${name}.`)])) as Value;
}

/** Removes the fields that the owner keeps out of the log, from pages that have taught their last lesson. */
export function scrubBook(ledger: Ledger, book: Book, again = false): void {
  const { omit } = ledger.settings.log;
  if (omit.length === 0) return;
  for (const page of pagesOf(book)) {
    if ((page.scrubbed && !again) || nextLesson(page) < Infinity) continue;
    page.scrubbed = true;
    rewritePack(ledger, book, page, (_, details) => {
      for (const detail of details)
        if (detail) detail[0] = { ...detail[0], context: omitting(detail[0].context, omit) };
    });
  }
}
