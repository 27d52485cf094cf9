import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { plural } from "../core/format.ts";
import { Progress } from "./progress.ts";
import { type RemoteFlags, show } from "./remote-command.ts";

/** The file appears only once it is whole, so that a failure leaves an earlier one of that name as it was. */
export async function download(pages: AsyncIterable<Uint8Array>, file: string, flags: RemoteFlags): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  const output = createWriteStream(partial, { mode: 0o600 });
  try {
    await pipeline(new Progress("Bytes written").counting(pages), output);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  const bytes = output.bytesWritten;
  show(flags, { file, bytes }, `Wrote ${plural(bytes, "byte")} to ${file}.`);
}
