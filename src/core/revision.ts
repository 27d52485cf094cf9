/** The ways from one catalogue to the next. Each returns the same catalogue if nothing would change. */
import type { Arm } from "./arm.ts";
import { Catalogue, type Entry } from "./catalogue.ts";
import { LIMITS } from "./limits.ts";
import { byteLength } from "./utf8.ts";

export function catalogueOf(arms: readonly Arm[]): Catalogue {
  return withArms(new Catalogue(), arms);
}

/** With these as the owner's arms. */
export function withArms(catalogue: Catalogue, arms: readonly Arm[]): Catalogue {
  return revised(catalogue, [], arms, without(adoptedArms(catalogue), arms));
}

/** With some of the owner's arms changed in their places, added at the end, or removed. */
export function withChanges(catalogue: Catalogue, upsert: readonly Arm[], remove: readonly string[] = []): Catalogue {
  const removed = new Set(remove.map((id) => catalogue.get(id)));
  const listed = catalogue.entries.slice(0, catalogue.listedCount);
  const kept = removed.size > 0 ? listed.filter((entry) => !removed.has(entry)) : listed;
  return revised(catalogue, kept, upsert, without(adoptedArms(catalogue), upsert));
}

/** Gives rows to arms that came with requests, forgetting the least recent past the limits. */
export function adopting(catalogue: Catalogue, arms: readonly Arm[]): Catalogue {
  if (arms.every(({ id }) => catalogue.get(id))) return catalogue;
  const recent = latestOfEach(arms.map(({ id, features, cluster, prior }) => ({ id, features, cluster, prior })));
  const unlisted = recent.filter(({ id }) => catalogue.get(id)?.adopted ?? true);
  const adopted = [...without(adoptedArms(catalogue), unlisted), ...unlisted].slice(-LIMITS.adoptedArms);
  return revised(catalogue, catalogue.entries.slice(0, catalogue.listedCount), [], adopted);
}

function latestOfEach(arms: readonly Arm[]): Arm[] {
  return [...new Map(arms.map((arm) => [arm.id, arm])).values()];
}

function adoptedArms({ entries, listedCount }: Catalogue): Arm[] {
  return entries.slice(listedCount).map(({ arm }) => arm);
}

function without(arms: readonly Arm[], others: readonly Arm[]): Arm[] {
  if (arms.length === 0) return [];
  const ids = new Set(others.map(({ id }) => id));
  return arms.filter(({ id }) => !ids.has(id));
}

/** Beside its JSON, a stored arm takes a comma and two numbers. */
function storedBytes(arm: Arm): number {
  return byteLength(JSON.stringify(arm)) + 9;
}

/** An entry that waits for a row has this one. */
const UNPLACED = -2;

/**
 * The owner's arms become `kept`, which are in the catalogue's order, and `listed`. Adopted arms get the room that those
 * leave, latest first.
 */
function revised(before: Catalogue, kept: Entry[], listed: readonly Arm[], adopted: readonly Arm[]): Catalogue {
  const version = before.version + 1;
  const entryOf = (arm: Arm, isAdopted: boolean): Entry => {
    const old = before.get(arm.id);
    if (old?.adopted === isAdopted && (old.arm === arm || JSON.stringify(old.arm) === JSON.stringify(arm))) return old;
    return { arm, row: old?.row ?? UNPLACED, since: old?.since ?? version, adopted: isAdopted, edited: version };
  };
  const keeping = new Catalogue(kept);
  const entries = kept.slice();
  let bytes =
    kept.length === 0 ? 0 : before.notIn(keeping).reduce((left, { arm }) => left - storedBytes(arm), before.bytes);
  for (const arm of listed) {
    const entry = entryOf(arm, false);
    const place = keeping.placeOf(entry.row);
    bytes += storedBytes(arm) - (place < 0 ? 0 : storedBytes(entries[place].arm));
    entries[place < 0 ? entries.length : place] = entry;
  }
  const latestLeftOut = adopted.findLastIndex((arm) => {
    const more = bytes + storedBytes(arm);
    if (more <= LIMITS.catalogueBytes) bytes = more;
    return more > LIMITS.catalogueBytes;
  });
  for (const arm of adopted.slice(latestLeftOut + 1)) entries.push(entryOf(arm, true));

  if (entries.length === before.entries.length && entries.every((entry, i) => entry === before.entries[i]))
    return before;
  giveRows(entries, kept.length, before.rows);
  return before.succeededBy(entries, version, bytes);
}

/** New arms, which come after the first `kept`, take the lowest free rows. */
function giveRows(entries: Entry[], kept: number, rows: number): void {
  if (kept === entries.length) return;
  const taken = new Uint8Array(rows);
  for (const { row } of entries) if (row >= 0) taken[row] = 1;
  for (let i = kept, free = 0; i < entries.length; i++) {
    if (entries[i].row !== UNPLACED) continue;
    while (taken[free]) free++;
    const { arm, since, adopted, edited } = entries[i];
    entries[i] = { arm, row: free++, since, adopted, edited };
  }
}
