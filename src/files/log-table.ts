import { InputError, parse } from "../core/input.ts";
import type { Features } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { eventSchema, LEAST_PROBABILITY, type LoggedEvent } from "../wire/event.ts";
import { CSV_COLUMNS } from "./csv-export.ts";
import { Spellings } from "./spellings.ts";
import { Table, type TableOptions } from "./table.ts";
import type { Column } from "./table-layout.ts";
import type { Row } from "./table-row.ts";
import type { TextFile } from "./text-file.ts";
import { parseTime } from "./time.ts";

export interface LogTableOptions extends Pick<TableOptions, "decimal"> {
  /** The names of the columns, where they are not `arm`, `reward` and `probability`. */
  readonly arm?: string;
  readonly reward?: string;
  /** A number is the probability of every row. */
  readonly probability?: string | number;
  /** Columns, or fields of a context, to leave out. */
  readonly ignore?: readonly string[];
  /** Takes ids that differ only in letter case as different arms. */
  readonly exactIds?: boolean;
}

interface LogTable {
  readonly table: Table;
  eventIn(row: Row): LoggedEvent;
  /** None in one of our own exports, which lists the eligible arms and holds the context in one column. */
  armIn?(row: Row): { arm: string };
}

/** The columns that only our own export has. In any other table, one named `weight` or `path` is context. */
function exportedFields(table: Table): (row: Row) => Record<string, unknown> {
  const [time, id, , , , slot, item, path, weight, context, eligible] = CSV_COLUMNS.map((name) => table.column(name));
  return (row) => {
    const text = (column: Column): string | undefined => row.text(column) || undefined;
    const number = (column: Column): number | undefined => (text(column) ? row.number(column) : undefined);
    const json = (column: Column): unknown => {
      try {
        return JSON.parse(row.text(column) || "null") ?? undefined;
      } catch {
        throw row.error(`${column.name} must be JSON, as it was exported`);
      }
    };
    return {
      time: text(time) && row.checked(() => parseTime(row.text(time), time.name)),
      id: text(id),
      slot: number(slot),
      item: text(item),
      path: text(path),
      weight: number(weight),
      context: json(context),
      eligible: json(eligible),
    };
  };
}

function probabilityReader(table: Table, source: string | number): { column?: Column; read(row: Row): number } {
  if (typeof source === "number") {
    if (!(source >= LEAST_PROBABILITY && source <= 1)) {
      throw new InputError(`probability must be above 0 and at most 1, but is ${source}`);
    }
    return { column: table.find("probability"), read: () => source };
  }
  const column = table.column(
    source,
    "name it with --probability COLUMN, or give a constant such as --probability 1/3",
  );
  const read = (row: Row): number => {
    const value = row.number(column);
    if (value >= LEAST_PROBABILITY && value <= 1) return value;
    throw row.error(`${column.name} must be above 0 and at most 1, but is ${row.text(column)}`);
  };
  return { column, read };
}

/** A table with a row for each choice. */
export async function openLogTable(file: TextFile, options: LogTableOptions = {}): Promise<LogTable> {
  const { arm = "arm", reward = "reward", probability = "probability", decimal } = options;
  const table = await Table.open(file, { expect: [arm, reward, String(probability)], decimal });
  const armColumn = table.column(arm, "name the column of arms with --arm COLUMN");
  const rewardColumn = table.column(reward, "name the column of rewards with --reward COLUMN");
  const chance = probabilityReader(table, probability);
  const exported = CSV_COLUMNS.every((name) => table.find(name));
  const spellings = new Spellings(armColumn, exported || options.exactIds);
  const outcome = (row: Row, context?: Features): LoggedEvent => ({
    arm: spellings.idIn(row),
    reward: row.number(rewardColumn, -LIMITS.rewardMagnitude, LIMITS.rewardMagnitude),
    probability: chance.read(row),
    context,
  });

  if (exported) {
    const rest = exportedFields(table);
    const eventIn = (row: Row): LoggedEvent => {
      const fields = Object.assign(outcome(row), rest(row));
      return row.checked(() => parse(eventSchema, fields));
    };
    return { table, eventIn };
  }
  const fields = table.others([armColumn, rewardColumn, chance.column], options.ignore);
  return {
    table,
    eventIn: (row) => outcome(row, row.features(fields)),
    armIn: (row) => ({ arm: spellings.idIn(row) }),
  };
}
