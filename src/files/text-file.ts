import { InputError } from "../core/input.ts";
import { afterLastLine } from "./lines.ts";

/** A file that was picked in a browser, or one from `onDisk`. Each `stream` starts from its beginning. */
export interface TextFile {
  readonly name: string;
  readonly size: number;
  stream(): AsyncIterable<Uint8Array>;
}

/** A file's text, a piece at a time. */
export async function* readText(file: TextFile): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  try {
    for await (const bytes of file.stream()) yield decoder.decode(bytes, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(`${file.name} is not UTF-8 text; save it as "CSV UTF-8", or unpack it if it is compressed`);
  }
}

export async function readJson(file: TextFile): Promise<unknown> {
  let text = "";
  for await (const piece of readText(file)) text += piece;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file.name} is not well-formed JSON: ${(error as Error).message.slice(0, 120)}`);
  }
}

const OPENING_CHARACTERS = 200_000;

/** The start of a file, in whole lines if it has any: enough to tell its format and layout. */
export async function readOpening(file: TextFile): Promise<string> {
  let text = "";
  for await (const piece of readText(file)) {
    text += piece;
    if (text.length > OPENING_CHARACTERS) return text.slice(0, afterLastLine(text) || text.length);
  }
  return text;
}
