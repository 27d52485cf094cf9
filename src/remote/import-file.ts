import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Arm } from "../core/arm.ts";
import { InputError, quote } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { type RewardSettings, rewardRange } from "../core/reward.ts";
import { type HistoryFile, type HistoryOptions, openHistory } from "../files/history-file.ts";
import type { TextFile } from "../files/text-file.ts";
import type { Imported, Imports } from "../history/import.ts";
import { checkRow } from "../history/lessons.ts";
import { type Service, scenarioPath } from "./service.ts";

export interface ImportOptions extends HistoryOptions {
  readonly skipUnknown?: boolean;
  /** Told the rows checked so far, with no `total`; and then the rows sent. */
  onProgress?(done: number, total?: number): void;
}

export interface ImportResult extends Imported {
  readonly kind: HistoryFile["kind"];
  readonly rows: number;
}

interface Survey {
  /** The digest of its rows, which is the same however the file was saved. */
  readonly source: string;
  readonly rows: number;
  /** How many of its first rows the scenario already has. */
  readonly taken: number;
}

const REQUEST_CHARACTERS = 2 * 2 ** 20;

/** Checks every row before any is sent, and finds out whether the file continues an earlier import. */
async function survey(
  service: Service,
  name: string,
  file: HistoryFile,
  { skipUnknown, onProgress }: ImportOptions,
): Promise<Survey> {
  const { arms, reward } = await service.json<{ arms: Arm[]; reward: RewardSettings }>("GET", scenarioPath(name));
  const { sources } = await service.json<Imports>("GET", scenarioPath(name, "/import"));
  const [ids, range, ends] = [
    new Set(arms.map(({ id }) => id)),
    rewardRange(reward),
    new Set(sources.map(({ rows }) => rows)),
  ];
  const hash = sha256.create();
  let [rows, taken, usable] = [0, 0, 0];
  for await (const row of file.rows) {
    rows++;
    onProgress?.(rows);
    const at = file.kind === "totals" ? `the arm ${quote(row.arm)}: ` : `choice ${rows}: `;
    if (ids.has(row.arm) || (ids.size === 0 && "eligible" in row && row.eligible)) {
      checkRow(row, range, at);
      usable++;
    } else if (!skipUnknown)
      throw new InputError(`${name} has no arm ${quote(row.arm)}; add it, or pass over its rows with --skip-unknown`);
    hash.update(utf8ToBytes(JSON.stringify(row)));
    const digest = ends.has(rows) && bytesToHex(hash.clone().digest());
    if (digest && sources.some((known) => known.source === digest && known.rows === rows)) taken = rows;
  }
  if (usable === 0) throw new InputError(`the file has no row of any arm of ${name}`);
  const source = bytesToHex(hash.digest());
  return { source, rows, taken: sources.find((known) => known.source === source)?.rows ?? taken };
}

async function* batches({ kind, rows }: HistoryFile, skip: number): AsyncGenerator<object[]> {
  const most = kind === "totals" ? LIMITS.importTotals : LIMITS.importEvents;
  let [batch, characters, seen] = [[] as object[], 0, 0];
  for await (const row of rows) {
    if (++seen <= skip) continue;
    characters += JSON.stringify(row).length;
    if (batch.push(row) < most && characters < REQUEST_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Sends a file of history to a scenario. Rows that it already has count once. */
export async function importFile(
  service: Service,
  name: string,
  file: TextFile,
  options: ImportOptions = {},
): Promise<ImportResult> {
  const history = await openHistory(file, options);
  const { source, rows, taken } = await survey(service, name, history, options);
  const result = { source, kind: history.kind, rows, imported: 0, repeated: taken, skipped: 0 };
  let offset = taken;
  for await (const batch of batches(history, taken)) {
    options.onProgress?.(offset - taken, rows - taken);
    const body = { source, offset, [history.kind]: batch, skipUnknown: options.skipUnknown };
    const answer = await service.json<Imported>("POST", scenarioPath(name, "/import"), body);
    for (const count of ["imported", "repeated", "skipped"] as const) result[count] += answer[count];
    offset += batch.length;
  }
  return result;
}
