import { InputError, quote } from "../../core/input.ts";
import { onDisk } from "../../files/disk.ts";
import { Spellings } from "../../files/spellings.ts";
import { Table, type TableOptions } from "../../files/table.ts";
import type { Column } from "../../files/table-layout.ts";
import type { Row } from "../../files/table-row.ts";
import type { WorldMaker } from "../world.ts";
import { type LabelledRow, labelled } from "./rows.ts";
import { steady } from "./steady.ts";

export interface WorldTableOptions extends Pick<TableOptions, "decimal"> {
  /** The column of right answers. By default `label`, or else the last. */
  readonly label?: string;
  readonly ignore?: readonly string[];
  /** Conditions such as `test_id=42`, which a row must all meet. */
  readonly where?: readonly string[];
  readonly exactIds?: boolean;
  readonly rounds?: number;
}

export interface TableWorld {
  /** How the table was understood. */
  readonly about: string;
  readonly world: WorldMaker;
}

const MOST_LABELS = 500;
const MOST_CELLS = 20_000_000;
const CLICK_ROUNDS = 20_000;

async function rowsWhere(table: Table, conditions: readonly string[] = []): Promise<Row[]> {
  const tests = conditions.map((condition) => {
    const [name, value] = condition.split(/=(.*)/s);
    if (value === undefined) throw new InputError(`--where ${quote(condition)} must be written as COLUMN=VALUE`);
    return { column: table.column(name), value: value.trim().normalize() };
  });
  const rows: Row[] = [];
  for await (const row of table) {
    if (tests.every(({ column, value }) => row.text(column) === value)) rows.push(row);
    if (rows.length * table.columns.length > MOST_CELLS) {
      throw row.error(`a simulation holds at most ${MOST_CELLS} cells in memory; give it a sample of the rows`);
    }
  }
  if (rows.length === 0)
    throw new InputError(`${table.source} has no rows${tests.length > 0 ? " that meet --where" : ""}`);
  return rows;
}

function clickWorld(table: Table, rows: readonly Row[], options: WorldTableOptions): TableWorld {
  const [impressions, clicks] = [table.column("impressions"), table.column("clicks")];
  const name: Column | undefined = table.find("arm", "id", "name") ?? table.others([impressions, clicks])[0];
  const spellings = name && new Spellings(name, options.exactIds);
  const rates = new Map<string, number>();
  for (const row of rows) {
    const id = spellings?.idIn(row) ?? `arm${rates.size}`;
    if (rates.has(id)) throw row.error(`the arm ${quote(id)} comes twice; pick one test with --where COLUMN=VALUE`);
    const [shown, clicked] = [row.count(impressions), row.count(clicks)];
    if (shown === 0) throw row.error(`the arm ${quote(id)} has no impressions, and so no click rate; delete the row`);
    if (clicked > shown)
      throw row.error(`the arm ${quote(id)} has more clicks (${clicked}) than impressions (${shown})`);
    rates.set(id, clicked / shown);
  }
  const arms = [...rates.keys()].map((id) => ({ id }));
  return {
    about: `${arms.length} arms, with their click rates taken as true`,
    world: steady({ arms, rates: [...rates.values()], rounds: options.rounds ?? CLICK_ROUNDS }),
  };
}

function labelledWorld(table: Table, rows: readonly Row[], options: WorldTableOptions): TableWorld {
  const named = options.label === undefined ? table.find("label") : table.column(options.label);
  if (!named && table.find("arm") && table.find("reward")) {
    throw new InputError(`${table.source} is a log, which says nothing of the arms not shown; use edgebandit evaluate`);
  }
  const label = named ?? table.columns[table.columns.length - 1];
  const fields = table.others([label], options.ignore);
  const spellings = new Spellings(label, options.exactIds);
  const examples = rows.map((row): LabelledRow => ({ context: row.features(fields), label: spellings.idIn(row) }));
  const labels = new Set(examples.map((example) => example.label)).size;
  if (labels < 2 || labels > (named ? MOST_LABELS : Math.min(MOST_LABELS, rows.length / 2))) {
    throw new InputError(
      `${table.source} has ${labels} different values in the column ${quote(label.name)}; name a column of 2 to ` +
        `${MOST_LABELS} repeated labels with --label, or give a table of arms with impressions and clicks`,
    );
  }
  return {
    about: `${rows.length} rows of ${fields.length} fields, with ${labels} arms from the column ${quote(label.name)}`,
    world: labelled({ rows: examples, rounds: options.rounds }),
  };
}

/** A world from a CSV of arms with `impressions` and `clicks`, or of labelled rows. */
export async function worldFromTable(path: string, options: WorldTableOptions = {}): Promise<TableWorld> {
  const expect = options.label === undefined ? ["label", "impressions", "clicks"] : [options.label];
  const table = await Table.open(onDisk(path), { expect, decimal: options.decimal });
  const rows = await rowsWhere(table, options.where);
  const hasClicks = !options.label && !table.find("label") && table.find("impressions", "clicks");
  return (hasClicks ? clickWorld : labelledWorld)(table, rows, options);
}
