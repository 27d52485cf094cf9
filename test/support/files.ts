import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** Returns a function that writes a scratch file and gives its path. The files go when the tests end. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), "edgebandit-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  let count = 0;
  return (content: string | Uint8Array, name = `${++count}.csv`) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

export async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}
