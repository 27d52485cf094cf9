import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse as parseToml } from "smol-toml";
import { InputError } from "../core/input.ts";
import { textOnDisk } from "../files/disk.ts";
import { parseJsonFile } from "../files/json-file.ts";
import { Failure } from "./exit.ts";

export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PACKAGED_CONFIG = join(PACKAGE_ROOT, "wrangler.toml");
export const PACKAGED_ASSETS = join(PACKAGE_ROOT, "dist/public");

/** In the order that wrangler looks for them. */
export const CONFIG_NAMES = ["wrangler.json", "wrangler.jsonc", "wrangler.toml"];

/** The parts of wrangler's configuration that the commands read or change. */
export interface WranglerConfig {
  name: string;
  main: string;
  assets?: { directory: string };
  vars?: Record<string, unknown>;
  queues?: { producers?: { queue: string }[]; consumers?: { queue: string; dead_letter_queue?: string }[] };
  ratelimits?: { namespace_id: string }[];
  r2_buckets?: { binding: string; bucket_name: string }[];
  routes?: unknown[];
  env?: Record<string, Partial<WranglerConfig>>;
  [other: string]: unknown;
}

/** A file of TOML or JSON. */
export function readConfig<Config = WranglerConfig>(path: string): Config {
  const text = textOnDisk(path);
  if (!path.endsWith(".toml")) return parseJsonFile(text, path) as Config;
  try {
    return parseToml(text) as Config;
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${(error as Error).message}`);
  }
}

/** This folder's configuration, if it runs edgebandit. That of some other Worker, such as the user's site, is not it. */
export function ownConfigPath(): string | undefined {
  const path = CONFIG_NAMES.find(existsSync);
  return path && textOnDisk(path).includes("ScenarioObject") ? path : undefined;
}

/** The service as it is packaged, with paths from this folder. */
export function packagedConfig(): WranglerConfig {
  const config = readConfig(PACKAGED_CONFIG);
  const main = relative(".", join(PACKAGE_ROOT, config.main));
  return { ...config, main, assets: { ...config.assets, directory: relative(".", PACKAGED_ASSETS) } };
}

/** The archive's bucket is added on demand, because a deploy that names one fails on an account without R2. */
export function withArchive(config: WranglerConfig): WranglerConfig {
  const { name, r2_buckets: buckets = [] } = config;
  if (buckets.some(({ binding }) => binding === "ARCHIVE")) return config;
  return { ...config, r2_buckets: [...buckets, { binding: "ARCHIVE", bucket_name: `${name}-archive` }] };
}

/** The script that starts wrangler: this folder's own, or else the one that came with the package. */
export function wranglerScript(): string {
  try {
    const manifest = createRequire(import.meta.url).resolve("wrangler/package.json", {
      paths: [resolve("."), PACKAGE_ROOT],
    });
    return join(dirname(manifest), "bin/wrangler.js");
  } catch {
    throw new Failure("wrangler is not installed; run `npm install --save-dev wrangler@^4.86.0`");
  }
}
