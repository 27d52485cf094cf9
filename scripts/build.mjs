import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { compile } from "./projects.mjs";

const PUBLIC = "dist/public";

compile("--noCheck");

// Chunks are named by their content, so an earlier build's would pile up.
for (const folder of ["dist/cli", `${PUBLIC}/console`]) rmSync(folder, { recursive: true, force: true });

// Node spends much of a short command on finding and opening its modules.
await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
});

const forBrowsers = { bundle: true, minify: true, target: "es2022", outdir: PUBLIC, logLevel: "warning" };
await build({ ...forBrowsers, format: "iife", entryPoints: { edgebandit: "src/client/tag.ts" } });
await build({
  ...forBrowsers,
  format: "esm",
  entryPoints: { client: "src/client/index.ts", "demo/demo": "src/demo/pages/demo.ts" },
});
await build({
  ...forBrowsers,
  format: "esm",
  splitting: true,
  outdir: `${PUBLIC}/console`,
  entryPoints: ["src/console/main.tsx", "src/console/style.css"],
});

cpSync("src/static", PUBLIC, { recursive: true });
cpSync("src/demo/pages", `${PUBLIC}/demo`, { recursive: true, filter: (path) => !path.endsWith(".ts") });

const { PICTURES } = await import("../dist/demo/pictures.js");
mkdirSync(`${PUBLIC}/demo/pictures`, { recursive: true });
for (const [path, svg] of PICTURES) writeFileSync(PUBLIC + path, svg);

const { openApiDocument } = await import("../dist/openapi/document.js");
const { referencePage } = await import("../dist/openapi/reference.js");
const document = openApiDocument(JSON.parse(readFileSync("package.json", "utf8")).version);
writeFileSync(`${PUBLIC}/openapi.json`, JSON.stringify(document));
writeFileSync(`${PUBLIC}/reference.html`, referencePage(document));
