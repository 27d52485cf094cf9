import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../core/input.ts";
import { textOnDisk } from "../files/disk.ts";
import { nameFlag } from "./deploy-config.ts";
import { IGNORED, projectFiles } from "./init-files.ts";
import { appendLines } from "./line-files.ts";
import { CONFIG_NAMES, PACKAGE_ROOT, readConfig } from "./project.ts";

type Manifest = Record<"scripts" | "dependencies" | "devDependencies" | "peerDependencies", Record<string, string>>;

function readManifest(folder: string): Partial<Manifest> | undefined {
  const path = join(folder, "package.json");
  return existsSync(path) ? readConfig<Partial<Manifest>>(path) : undefined;
}

/** Where this copy was installed from, so that the project gets the same one. */
function packageSource(project: string): string {
  const owner = resolve(PACKAGE_ROOT, "../..");
  const manifest = basename(dirname(PACKAGE_ROOT)) === "node_modules" ? readManifest(owner) : undefined;
  const source = { ...manifest?.dependencies, ...manifest?.devDependencies }.edgebandit ?? `file:${PACKAGE_ROOT}`;
  return source.startsWith("file:") ? `file:${relative(project, resolve(owner, source.slice(5)))}` : source;
}

/** Adds to the folder's package.json what it lacks. */
function writeManifest(folder: string, name: string): void {
  const manifest: Partial<Manifest> = readManifest(folder) ?? {
    ...{ name, private: true, type: "module" },
    scripts: {},
  };
  const listed = { ...manifest.dependencies, ...manifest.devDependencies };
  const lacking = (wanted: object): object =>
    Object.fromEntries(Object.entries(wanted).filter(([dependency]) => !(dependency in listed)));
  const wrangler = readManifest(PACKAGE_ROOT)?.peerDependencies?.wrangler;
  const completed = {
    ...manifest,
    scripts: { start: "edgebandit dev", deploy: "edgebandit deploy", ...manifest.scripts },
    dependencies: { ...manifest.dependencies, ...lacking({ edgebandit: packageSource(folder) }) },
    devDependencies: { ...manifest.devDependencies, ...lacking({ "@cloudflare/workers-types": ">=4", wrangler }) },
  };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(completed, null, 2)}\n`);
}

function ignore(path: string): void {
  const present = textOnDisk(path).split(/\r?\n/);
  appendLines(
    path,
    IGNORED.filter((line) => !present.includes(line)),
  );
}

function init(folder: string, { name }: { name: string }): void {
  const files = projectFiles(name);
  const taken = [...CONFIG_NAMES, ...Object.keys(files)].map((path) => join(folder, path)).find(existsSync);
  if (taken) throw new InputError(`${taken} exists already; name a new folder, as in \`edgebandit init bandit\``);

  mkdirSync(folder, { recursive: true });
  writeManifest(folder, `${name}-worker`);
  mkdirSync(join(folder, "src"), { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  ignore(join(folder, ".gitignore"));
  console.log(`Wrote a Worker project in ${resolve(folder)}. Register your policies in src/index.ts. In that folder:

  npm install
  npx edgebandit dev`);
}

export function register(program: Command): void {
  program
    .command("init")
    .description("write a Worker project of your own, where you can register policies")
    .argument("[folder]", "where to write it", ".")
    .option("--name <name>", "the Worker's name, which its queues start with", nameFlag, "edgebandit")
    .action(init);
}
