export type DecimalMark = "." | ",";

const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WRITTEN: Record<DecimalMark, RegExp> = {
  ".": /^[-+]?([1-9]\d{0,2}([, '’]\d{3})+|\d*)(\.\d+)?(e[-+]?\d+)?$/i,
  ",": /^[-+]?([1-9]\d{0,2}([. '’]\d{3})+|\d*)(,\d+)?(e[-+]?\d+)?$/i,
};

/** The number that a cell shows if `mark` starts its decimals, or NaN. Takes grouped digits, % and currency signs. */
export function readNumeral(text: string, mark: DecimalMark): number {
  if (PLAIN.test(text) && (mark === "." || !text.includes("."))) return Number(text);
  const bare = text
    .normalize("NFKC")
    .replace("−", "-")
    .replace(/ ?(\p{Sc}|%$) ?/u, "");
  if (!/\d/.test(bare) || !WRITTEN[mark].test(bare)) return Number.NaN;
  const value = Number(bare.replace(mark === "." ? /[, '’]/g : /[. '’]/g, "").replace(",", "."));
  return /[%％]$/.test(text) ? Number((value / 100).toPrecision(15)) : value;
}

/** The decimal mark that these cells prove, as 0,5 or 1,234.5 do and 1,234 does not. */
export function provenMark(cells: readonly string[]): DecimalMark | undefined {
  const proves = (mark: DecimalMark, other: DecimalMark): boolean =>
    cells.some((cell) => !Number.isNaN(readNumeral(cell, mark)) && Number.isNaN(readNumeral(cell, other)));
  const point = proves(".", ",");
  if (point === proves(",", ".")) return undefined;
  return point ? "." : ",";
}

export function isNumeral(text: string): boolean {
  return !Number.isNaN(readNumeral(text, ".")) || !Number.isNaN(readNumeral(text, ","));
}
