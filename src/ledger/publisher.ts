import { pack } from "../core/codec.ts";
import { largeArraysOf, type Mark, marksOf, patchesOf } from "../wire/patches.ts";
import { type Edition, PUBLICATION_FORMAT, type Publication } from "../wire/publication.ts";
import type { Ledger } from "./ledger.ts";
import { OUTSIDE } from "./store.ts";

export const SNAPSHOTS = `${OUTSIDE}snapshot/`;

interface Sent {
  readonly model: Uint8Array;
  readonly arrays: readonly Mark[];
}

/** Where the present model's snapshot is, if it has been stored. */
export function snapshotKey({ head }: Ledger): string {
  return `${SNAPSHOTS}${PUBLICATION_FORMAT}/${head.epoch}/${head.modelVersion}`;
}

/** The present model, for an isolate with copies of these arrays. */
function packModel(ledger: Ledger, held: readonly Mark[]): Sent {
  const published = ledger.learner.publish();
  const arrays = largeArraysOf(published);
  // The copy drops the encoder's spare room, which a call between objects would otherwise carry.
  return { model: pack(published, undefined, patchesOf(arrays, held)).slice(), arrays: marksOf(arrays) };
}

/** The latest whole model. Most scenarios have no large array, so all their isolates are sent this. */
const wholes = new WeakMap<Ledger, { readonly version: number; readonly sent: Sent }>();

export function wholeModel(ledger: Ledger): Sent {
  const version = ledger.head.modelVersion;
  const known = wholes.get(ledger);
  if (known?.version === version) return known.sent;
  // A stored snapshot is quicker than reading the learner, but no patch can follow it.
  const stored = ledger.hasReadLearner ? undefined : ledger.store.get(snapshotKey(ledger));
  const sent = stored ? { model: stored, arrays: [] } : packModel(ledger, []);
  wholes.set(ledger, { version, sent });
  return sent;
}

function modelFor(ledger: Ledger, held: Edition | undefined): Sent {
  if (!ledger.hasReadLearner || !held?.arrays.some(Boolean)) return wholeModel(ledger);
  wholes.delete(ledger);
  return packModel(ledger, held.arrays);
}

/** What an isolate that holds this edition lacks. */
export function publish(ledger: Ledger, edition?: Edition): Publication {
  const { epoch, catalogueVersion, modelVersion, salt, keys } = ledger.head;
  const held = edition?.epoch === epoch ? edition : undefined;
  const { model, arrays } =
    held?.model === modelVersion ? { model: undefined, arrays: held.arrays } : modelFor(ledger, held);
  return {
    format: PUBLICATION_FORMAT,
    edition: { epoch, catalogue: catalogueVersion, model: modelVersion, arrays },
    settings: ledger.settings,
    salt,
    keyDigests: keys.map(({ digest }) => digest),
    catalogue: held?.catalogue === catalogueVersion ? [] : ledger.catalogueRecord.partsAfter(held?.catalogue ?? 0),
    model,
  };
}
