import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { InputError } from "../core/input.ts";
import { decoderFor, type TextFile } from "./text-file.ts";

export function onDisk(path: string): TextFile {
  const found = statSync(path, { throwIfNoEntry: false });
  // A pipe will not do: a file is read once to find its layout, and again for its rows.
  if (!found?.isFile()) throw new InputError(`${path} ${found ? "is not a regular file" : "does not exist"}`);
  return { name: path, size: found.size, stream: () => createReadStream(path) };
}

/** A small file's text, which is empty if there is no such file. */
export function textOnDisk(path: string): string {
  return existsSync(path) ? decoderFor(path)(readFileSync(path)) : "";
}
