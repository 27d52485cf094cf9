import { InputError } from "../core/input.ts";
import { isObject } from "../core/json.ts";
import type { LoggedEvent } from "../wire/event.ts";

/** Text, whole or in pieces of any size. */
export type Text = string | Iterable<string> | AsyncIterable<string>;

const MOST_LINE_CHARACTERS = 64 * 1024 * 1024;

/** Where the last whole line ends. A return at the very end may be half of a Windows line end, so it does not count. */
export function afterLastLine(text: string): number {
  return text.lastIndexOf("\n") + 1 || text.slice(0, -1).lastIndexOf("\r") + 1;
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The same text in blocks of whole lines, each line ending in a line feed. */
export async function* lineBlocks(text: Text, source: string): AsyncGenerator<string> {
  let rest = "";
  for await (const piece of typeof text === "string" ? [text] : text) {
    const end = afterLastLine(piece);
    if (end > 0) yield withLineFeeds(rest + piece.slice(0, end));
    rest = end > 0 ? piece.slice(end) : rest + piece;
    if (rest.length > MOST_LINE_CHARACTERS)
      throw new InputError(`${source} has a line of over ${MOST_LINE_CHARACTERS} characters; write one event a line`);
  }
  if (rest !== "") yield withLineFeeds(`${rest}\n`);
}

/** Streams the events that `read` finds in each line's text, and adds the line's number to any InputError. */
export async function* readLines(
  text: Text,
  source: string,
  read: (line: string) => readonly LoggedEvent[],
): AsyncGenerator<LoggedEvent> {
  let number = 0;
  for await (const block of lineBlocks(text, source)) {
    for (const line of block.slice(0, -1).split("\n")) {
      number++;
      const content = line.trim();
      if (content === "") continue;
      for (const event of onLine(source, number, () => read(content))) yield event;
    }
  }
}

export function lineError(source: string, line: number, problem: string): InputError {
  return new InputError(`${source} line ${line}: ${problem}`);
}

/** Runs `read`, and adds the line to any InputError. */
export function onLine<Value>(source: string, line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? lineError(source, line, error.message) : error;
  }
}

export function parseObject(line: string): Record<string, unknown> {
  try {
    const value = JSON.parse(line);
    if (isObject(value)) return value;
  } catch (error) {
    throw new InputError(`this is not a whole JSON object (${(error as Error).message}); write one object a line`);
  }
  throw new InputError("this is not a JSON object; write one object a line");
}

/** What was typed, as JSON if it is that. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
