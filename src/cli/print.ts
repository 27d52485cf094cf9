import { formatNumber } from "../core/format.ts";

/** Text from a file or a visitor must not reach the terminal as control codes. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/** Aligned columns under a header. Columns whose cells all start with a digit or a sign go to the right. */
export function formatTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const body = rows.map((row) => row.map((cell) => (typeof cell === "number" ? formatNumber(cell) : printable(cell))));
  const lines = [header, ...body];
  const widths = header.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column]?.length ?? 0), 0));
  const numeric = header.map((_, column) => column > 0 && body.every((row) => /^([-+\d]|$)/.test(row[column] ?? "")));
  const align = (cell: string, column: number): string =>
    numeric[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return lines.map((line) => line.map(align).join("  ").trimEnd()).join("\n");
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}
