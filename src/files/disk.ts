import { createReadStream, statSync } from "node:fs";
import { InputError } from "../core/input.ts";
import type { TextFile } from "./text-file.ts";

export function onDisk(path: string): TextFile {
  const found = statSync(path, { throwIfNoEntry: false });
  // A pipe will not do: a file is read once to find its layout, and again for its rows.
  if (!found?.isFile()) throw new InputError(`${path} ${found ? "is not a regular file" : "does not exist"}`);
  return { name: path, size: found.size, stream: () => createReadStream(path) };
}
