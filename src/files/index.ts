// What needs Node: the package's `edgebandit/files`.
import { onDisk } from "./disk.ts";
import { type LogFile, openLogFile } from "./log-file.ts";
import type { LogTableOptions } from "./log-table.ts";

export { CSV_HEADER, toCsvLine } from "./csv-export.ts";
export type { LogTableOptions };

/** A log on disk, in any of the formats. Each iteration streams it afresh. */
export async function openLog(path: string, options?: LogTableOptions): Promise<LogFile> {
  return openLogFile(onDisk(path), options);
}
