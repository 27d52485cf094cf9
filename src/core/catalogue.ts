import type { Arm } from "./arm.ts";
import { groupBy } from "./group.ts";
import { LIMITS } from "./limits.ts";
import { byteLength } from "./utf8.ts";

/** An arm and where its state lives. Entries never change, so what is derived from one may be cached by identity. */
export interface Entry {
  readonly arm: Arm;
  /** Its index in every per-arm array, kept for as long as the arm exists; NO_ROW if nothing is known of it yet. */
  readonly row: number;
  /** The catalogue version that added it. An arm that is removed and added again starts afresh. */
  readonly since: number;
  /** Met in a request rather than listed by the owner. It is served only to requests that pass it again. */
  readonly adopted?: boolean;
}

/** A catalogue as it is stored and sent. JSON text, because that is the quickest way to read 50,000 objects. */
export interface StoredCatalogue {
  readonly version: number;
  readonly arms: string;
  readonly rows: Int32Array;
  readonly since: Int32Array;
  readonly listed: number;
}

export const NO_ROW = -1;

/** The arms of a scenario at one version. Immutable. */
export class Catalogue {
  readonly version: number;
  /** The owner's arms in the owner's order, then the adopted ones, least recent first. */
  readonly entries: readonly Entry[];
  /** One more than the highest row in use. */
  readonly rows: number;
  #byId?: Map<string, Entry>;
  #byItem?: Map<string, Entry[]>;

  constructor(entries: readonly Entry[] = [], version = 0) {
    this.entries = entries;
    this.version = version;
    this.rows = entries.reduce((rows, { row }) => Math.max(rows, row + 1), 0);
  }

  static restore({ version, arms, rows, since, listed }: StoredCatalogue): Catalogue {
    const entries = (JSON.parse(arms) as Arm[]).map((arm, i) => ({
      arm,
      row: rows[i],
      since: since[i],
      adopted: i >= listed,
    }));
    return new Catalogue(entries, version);
  }

  store(): StoredCatalogue {
    return {
      version: this.version,
      arms: JSON.stringify(this.entries.map(({ arm }) => arm)),
      rows: Int32Array.from(this.entries, ({ row }) => row),
      since: Int32Array.from(this.entries, ({ since }) => since),
      listed: this.listed.length,
    };
  }

  /** The owner's arms. */
  get listed(): Arm[] {
    return this.#arms(false);
  }

  get(id: string): Entry | undefined {
    this.#byId ??= new Map(this.entries.map((entry) => [entry.arm.id, entry]));
    return this.#byId.get(id);
  }

  /** The arms of each item. */
  get items(): ReadonlyMap<string, readonly Entry[]> {
    this.#byItem ??= groupBy(
      this.entries.filter(({ arm }) => arm.item !== undefined),
      ({ arm }) => arm.item as string,
    );
    return this.#byItem;
  }

  /** The next version, with these as the owner's arms. */
  withArms(arms: readonly Arm[]): Catalogue {
    return this.#next(arms, without(this.#arms(true), arms));
  }

  /** Gives rows to arms that came with requests, forgetting the least recent past the limits. Itself if none is new. */
  adopting(arms: readonly Arm[]): Catalogue {
    if (arms.every(({ id }) => this.get(id))) return this;
    const recent = [
      ...new Map(arms.map(({ id, features, cluster, prior }) => [id, { id, features, cluster, prior }])).values(),
    ];
    const unlisted = recent.filter(({ id }) => this.get(id)?.adopted ?? true);
    return this.#next(this.listed, [...without(this.#arms(true), unlisted), ...unlisted].slice(-LIMITS.adoptedArms));
  }

  /** The entries that an earlier version did not have: whatever their rows held must be cleared. */
  addedSince(version: number): Entry[] {
    return this.entries.filter(({ since }) => since > version);
  }

  #arms(adopted: boolean): Arm[] {
    return this.entries.filter((entry) => Boolean(entry.adopted) === adopted).map(({ arm }) => arm);
  }

  /** Surviving arms keep their rows, and new arms take the lowest free ones. */
  #next(listed: readonly Arm[], adoptedArms: readonly Arm[]): Catalogue {
    const version = this.version + 1;
    const arms = [...listed, ...latestThatFit(adoptedArms, listed)];
    const survivors = arms.map(({ id }) => this.get(id));
    const taken = new Set(survivors.map((entry) => entry?.row));
    let free = 0;
    const entries = arms.map((arm, i): Entry => {
      const old = survivors[i];
      const adopted = i >= listed.length;
      if (old) return old.arm === arm && old.adopted === adopted ? old : { ...old, arm, adopted };
      while (taken.has(free)) free++;
      return { arm, row: free++, since: version, adopted };
    });
    return new Catalogue(entries, version);
  }
}

function without(arms: readonly Arm[], others: readonly Arm[]): Arm[] {
  if (arms.length === 0) return [];
  const ids = new Set(others.map(({ id }) => id));
  return arms.filter(({ id }) => !ids.has(id));
}

/** What a stored catalogue takes besides its arms. */
const FRAMING_BYTES = 128;

/** Adopted arms get the room that the owner's leave. Beside its JSON, an arm takes a comma and two numbers. */
function latestThatFit(adopted: readonly Arm[], listed: readonly Arm[]): readonly Arm[] {
  if (adopted.length === 0) return adopted;
  const bytesOf = (arms: readonly Arm[]): number => byteLength(JSON.stringify(arms)) + 8 * arms.length;
  let room = LIMITS.catalogueBytes - FRAMING_BYTES - bytesOf(listed);
  const latestLeftOut = adopted.findLastIndex((arm) => {
    room -= bytesOf([arm]);
    return room < 0;
  });
  return adopted.slice(latestLeftOut + 1);
}
