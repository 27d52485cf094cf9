import { InputError } from "../core/input.ts";
import { afterLastLine } from "./lines.ts";

/** A file that was picked in a browser, or one from `onDisk`. Each `stream` starts from its beginning. */
export interface TextFile {
  readonly name: string;
  readonly size: number;
  stream(): AsyncIterable<Uint8Array>;
}

/** Turns one file's bytes into text. It drops a byte-order mark. */
export function decoderFor(name: string): (bytes?: Uint8Array, options?: { stream: boolean }) => string {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  return (bytes, options) => {
    try {
      return decoder.decode(bytes, options);
    } catch {
      throw new InputError(
        `${name} is not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in Excel), or unpack it if it is compressed`,
      );
    }
  };
}

/** A file's text, a piece at a time. */
export async function* readText(file: TextFile): AsyncGenerator<string> {
  const decode = decoderFor(file.name);
  for await (const bytes of file.stream()) yield decode(bytes, { stream: true });
  yield decode();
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
