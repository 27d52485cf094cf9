import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "./folder.ts";

/** The folders of dist/, and the packages, that put bytes into a browser bundle of this export. */
async function partsOf(name, from) {
  const { metafile } = await build({
    stdin: { contents: `export { ${name} } from "${from}";`, resolveDir: ROOT },
    absWorkingDir: ROOT,
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const used = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, input]) => input.bytesInOutput > 0);
  return [
    ...new Set(used.map(([path]) => /(?:node_modules|^dist)\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? path)),
  ].sort();
}

test("a bundle of the client holds nothing else", async () => {
  expect(await partsOf("createClient", "edgebandit/client")).toEqual(["client"]);
});

test("a bundle of the library holds nothing of the service", async () => {
  expect(await partsOf("Bandit", "edgebandit")).toEqual([
    "@msgpack/msgpack",
    "@noble/hashes",
    "core",
    "history",
    "library",
    "valibot",
    "wire",
  ]);
});
