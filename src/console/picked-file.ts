import { InputError } from "../core/input.ts";
import type { TextFile } from "../files/text-file.ts";

const PIECE_BYTES = 2 ** 18;

/** A file from a picker. It is read in slices, because not every browser can iterate over a stream. */
export function picked(file: File): TextFile {
  const changed = (): never => {
    throw new InputError(`${file.name} has changed or moved since it was chosen; choose it again`);
  };
  async function* stream(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < file.size; at += PIECE_BYTES)
      yield new Uint8Array(
        await file
          .slice(at, at + PIECE_BYTES)
          .arrayBuffer()
          .catch(changed),
      );
  }
  return { name: file.name, size: file.size, stream };
}
