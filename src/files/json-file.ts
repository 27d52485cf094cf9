import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { InputError, quote } from "../core/input.ts";
import { lineError, withLineFeeds } from "./lines.ts";
import { readText, type TextFile } from "./text-file.ts";

/** JSON as people write it, with comments and trailing commas. A mistake is reported by its line. */
export function parseJsonFile(text: string, name: string): unknown {
  if (text.trim() === "") throw new InputError(`${name} is empty`);
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const [{ error, offset }] = errors;
  const fault = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const rest = /.*/.exec(text.slice(offset))?.[0];
  const line = withLineFeeds(text.slice(0, offset)).split("\n").length;
  throw lineError(name, line, `this is not JSON: ${fault} at ${rest ? quote(rest) : "the end"}`);
}

export async function readJson(file: TextFile): Promise<unknown> {
  let text = "";
  for await (const piece of readText(file)) text += piece;
  try {
    // Several times quicker on a large catalogue, which no person writes.
    return JSON.parse(text);
  } catch {
    return parseJsonFile(text, file.name);
  }
}
