import { InputError, quote } from "../core/input.ts";
import type { ArmTotal } from "../history/lessons.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { openLogFile } from "./log-file.ts";
import type { LogTableOptions } from "./log-table.ts";
import { Spellings } from "./spellings.ts";
import { Table } from "./table.ts";
import type { Column } from "./table-layout.ts";
import { readOpening, type TextFile } from "./text-file.ts";

export interface HistoryOptions extends LogTableOptions {
  /** The column that says how often each arm was shown, which makes the file one of totals. */
  readonly decisions?: string;
}

/** Each iteration reads the file afresh. */
export type HistoryFile =
  | { readonly kind: "events"; readonly rows: AsyncIterable<LoggedEvent> }
  | { readonly kind: "totals"; readonly rows: readonly ArmTotal[] };

const DECISIONS = ["decisions", "impressions"];
const REWARDS = ["reward", "rewards", "clicks"];

/** An arm may have several rows, such as one a day, which add up. */
async function readTotals(table: Table, { arm, reward, decisions, exactIds }: HistoryOptions): Promise<ArmTotal[]> {
  const column = (named: string | undefined, usual: string[], flag: string): Column =>
    (named ? undefined : table.find(...usual)) ?? table.column(named ?? usual[0], `name it with ${flag} COLUMN`);
  const ids = new Spellings(column(arm, ["arm", "id"], "--arm"), exactIds);
  const [shown, earned] = [column(decisions, DECISIONS, "--decisions"), column(reward, REWARDS, "--reward")];
  const totals = new Map<string, ArmTotal>();
  for await (const row of table) {
    const id = ids.idIn(row);
    if (row.text(earned).includes("%"))
      throw row.error(`${earned.name} must be a sum, but is the rate ${quote(row.text(earned))}`);
    const sum = /clicks$/i.test(earned.name) ? row.count(earned) : row.number(earned);
    const before = totals.get(id) ?? { decisions: 0, reward: 0 };
    totals.set(id, { arm: id, decisions: before.decisions + row.count(shown), reward: before.reward + sum });
  }
  return [...totals.values()];
}

/** A table with a column of decisions and none of probabilities holds totals. Anything else is a log. */
export async function openHistory(file: TextFile, options: HistoryOptions): Promise<HistoryFile> {
  const { arm = "arm", decisions, probability, decimal } = options;
  if (decisions !== undefined && probability !== undefined)
    throw new InputError("--decisions is for totals and --probability for a log; give only one");
  if (probability === undefined && !/^\s*[[{]/m.test(await readOpening(file))) {
    const table = await Table.open(file, {
      expect: [arm, "id", ...DECISIONS, ...REWARDS, decisions ?? "probability"],
      decimal,
    });
    if (decisions !== undefined || (table.find(...DECISIONS) && !table.find("probability")))
      return { kind: "totals", rows: await readTotals(table, options) };
  }
  return { kind: "events", rows: await openLogFile(file, options) };
}
