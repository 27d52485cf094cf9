import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { digestOf, randomSecret } from "../wire/secrets.ts";
import { readVariables } from "./line-files.ts";

const FOLDER = ".edgebandit";

type Values = Record<string, string>;

/**
 * Cloudflare shows a secret's name and never its value. So each signing key goes up with an extra secret whose name
 * tells its number and fingerprint, by which a machine can tell whether its copy is the key in use.
 */
function markOf(generation: number, key: string): Values {
  return { [`SIGNING_KEY_${generation}_${fingerprintOf(key)}`]: "mark" };
}

function fingerprintOf(key: string): string {
  return digestOf(`fingerprint ${key}`).slice(0, 8).toUpperCase();
}

/** The two uploads of a rotation. */
export interface Rotation {
  /** Has every isolate accept the new key before any signs with it. */
  readonly accept: Values;
  readonly sign: Values;
  finish(): void;
}

/** One Worker's secrets: the names that Cloudflare has, and this folder's copy of the values. */
export class Secrets {
  readonly path: string;
  readonly #saved: Values;
  readonly #deployed: readonly string[];
  readonly #generation: number = 0;
  readonly #fingerprint: string | undefined;

  constructor(worker: string, deployed: readonly string[]) {
    this.path = join(FOLDER, `${worker}.env`);
    this.#saved = readVariables(this.path);
    this.#deployed = deployed;
    for (const name of deployed) {
      const [, generation, fingerprint] = /^SIGNING_KEY_(\d+)_(\w{8})$/.exec(name) ?? [];
      if (Number(generation) > this.#generation)
        [this.#generation, this.#fingerprint] = [Number(generation), fingerprint];
    }
  }

  get hasAdminKey(): boolean {
    return !!this.#saved.ADMIN_KEY;
  }

  /** The secrets that the Worker lacks. Those that it has are never replaced, unless a new admin key is asked for. */
  missing(newAdminKey: boolean): Values {
    const values: Values = {};
    if (newAdminKey) values.ADMIN_KEY = this.#kept("NEXT_ADMIN_KEY");
    else if (!this.#deployed.includes("ADMIN_KEY")) values.ADMIN_KEY = this.#kept("ADMIN_KEY");
    if (this.#deployed.includes("SIGNING_KEY")) return values;
    const key = this.#kept("SIGNING_KEY");
    return { ...values, SIGNING_KEY: key, ...markOf(this.#generation + 1, key) };
  }

  /** Records that `missing`'s secrets are in use. Until then the copy holds the old admin key too. */
  uploaded({ ADMIN_KEY }: Values): void {
    if (ADMIN_KEY) this.#save({ ADMIN_KEY, NEXT_ADMIN_KEY: "" });
  }

  /** Starts a rotation, or takes up one that was cut short. */
  rotation(force: boolean): Rotation {
    const isInUse = (key?: string): boolean => !!key && fingerprintOf(key) === this.#fingerprint;
    if (isInUse(this.#saved.NEXT_SIGNING_KEY)) this.#finishRotation();
    const { SIGNING_KEY: current, ROTATED_AT } = this.#saved;
    if (!isInUse(current)) {
      throw new InputError(
        `rotating needs the signing key in use, and ${this.path} does not have it; copy that file from the machine that made or last rotated the key`,
      );
    }
    const safeFrom = Date.parse(ROTATED_AT) + 1000 * LIMITS.windowSeconds;
    if (Date.now() < safeFrom && !force) {
      throw new InputError(
        `rewards signed before the last rotation may come until ${new Date(safeFrom).toISOString()}; rotate after that, or add --force to refuse them`,
      );
    }
    const next = this.#kept("NEXT_SIGNING_KEY");
    return {
      accept: { PREVIOUS_SIGNING_KEY: next },
      sign: { SIGNING_KEY: next, PREVIOUS_SIGNING_KEY: current, ...markOf(this.#generation + 1, next) },
      finish: () => this.#finishRotation(),
    };
  }

  #finishRotation(): void {
    this.#save({
      SIGNING_KEY: this.#saved.NEXT_SIGNING_KEY,
      NEXT_SIGNING_KEY: "",
      ROTATED_AT: new Date().toISOString(),
    });
  }

  /** A secret is saved before it is uploaded, so that no failure can leave one in use that nobody knows. */
  #kept(name: string): string {
    if (!this.#saved[name]) this.#save({ [name]: randomSecret() });
    if (Object.values(readVariables(".dev.vars")).includes(this.#saved[name]))
      throw new InputError(
        `${name} in ${this.path} is also in .dev.vars; delete that line, and deploy makes a new one`,
      );
    return this.#saved[name];
  }

  #save(changes: Values): void {
    const lines = Object.entries(Object.assign(this.#saved, changes)).filter(([, value]) => value);
    mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
    writeFileSync(join(FOLDER, ".gitignore"), "*\n");
    writeFileSync(`${this.path}.new`, lines.map(([name, value]) => `${name}='${value}'\n`).join(""), { mode: 0o600 });
    renameSync(`${this.path}.new`, this.path);
  }
}
