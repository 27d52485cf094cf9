import { type Arm, armSchema, armsSchema } from "../core/arm.ts";
import { InputError, parse, quote } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { readJson } from "./json-file.ts";
import { Table, type TableOptions } from "./table.ts";
import { type Column, foldName } from "./table-layout.ts";
import type { Row } from "./table-row.ts";
import { readOpening, type TextFile } from "./text-file.ts";

const TEXT_FIELDS = ["item", "cluster", "startsAt", "endsAt"];
const FLAG_FIELDS = ["paused", "restricted", "control", "pinned"];
/** Columns that are shown rather than learned from. Any other goes in the payload if its name starts with "payload.". */
const PAYLOAD_FIELDS = ["src", "image", "url", "href", "title", "alt", "text"];

function payloadName({ name }: Column): string | undefined {
  return /^payload\.(.+)$/i.exec(name)?.[1] ?? PAYLOAD_FIELDS.find((field) => field === foldName(name));
}

/** Databases and spreadsheets write a space for the T, and a zone with no colon. */
function textIn(row: Row, column: Column, field: string): string {
  const text = row.text(column);
  return field.endsWith("At") ? text.replace(/^([\d-]+) /, "$1T").replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2") : text;
}

async function tableArms(file: TextFile, decimal: TableOptions["decimal"]): Promise<Arm[]> {
  const table = await Table.open(file, { expect: ["id", "arm"], decimal });
  const id = table.find("id", "arm") ?? table.column("id", "name each arm in it");
  const own = [...TEXT_FIELDS, ...FLAG_FIELDS].flatMap((field) =>
    table.columns.filter(({ name }) => foldName(name) === foldName(field)).map((column) => ({ field, column })),
  );
  const [rate, weight] = [table.find("prior.rate"), table.find("prior.weight")];
  const rest = table.others([id, rate, weight, ...own.map(({ column }) => column)]);
  const shown = rest.map((column) => ({ field: payloadName(column), column })).filter(({ field }) => field);
  const learned = rest.filter((column) => !payloadName(column));
  const lines = new Map<string, number>();

  const armIn = (row: Row): Arm => {
    const filled = (column: Column): boolean => row.text(column) !== "";
    const fields = own
      .filter(({ column }) => filled(column))
      .map(({ field, column }) => [
        field,
        FLAG_FIELDS.includes(field) ? row.number(column, 0, 1) > 0 : textIn(row, column, field),
      ]);
    const payload = shown.map(({ field, column }) => [field, row.text(column)]).filter(([, text]) => text !== "");
    const arm = { id: row.required(id), ...Object.fromEntries(fields) };
    const prior = Object.entries({ rate, weight }).flatMap(([name, column]) =>
      column && filled(column) ? [[name, row.number(column)]] : [],
    );
    if (prior.length > 0) arm.prior = Object.fromEntries(prior);
    if (learned.some(filled)) arm.features = row.features(learned);
    if (payload.length > 0) arm.payload = Object.fromEntries(payload);
    if (lines.has(arm.id))
      throw row.error(`the id ${quote(arm.id)} is on line ${lines.get(arm.id)} too; give each arm its own`);
    if (lines.set(arm.id, row.line).size > LIMITS.arms) throw row.error(`a scenario holds at most ${LIMITS.arms} arms`);
    return row.checked(() => parse(armSchema, arm, "arm"));
  };
  const arms = [];
  for await (const arm of table.read(armIn)) arms.push(arm);
  if (arms.length === 0) throw new InputError(`${file.name} has a header but no arms`);
  return arms;
}

/** Arms from JSON (a list, or a scenario), or from a table with an `id` column, whose other columns are features. */
export async function readArms(file: TextFile, { decimal }: Pick<TableOptions, "decimal"> = {}): Promise<Arm[]> {
  const isJson = /\.jsonc?$/i.test(file.name) || /^\s*[[{]/.test(await readOpening(file));
  if (!isJson) return tableArms(file, decimal);
  const document = (await readJson(file)) as { arms?: unknown } | null;
  return parse(armsSchema(LIMITS.arms), document?.arms ?? document, "arms");
}
