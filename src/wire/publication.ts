import type { Catalogue } from "../core/catalogue.ts";
import { unpack } from "../core/codec.ts";
import { loadScorer, type PublishedModel } from "../core/published.ts";
import type { Settings } from "../core/settings.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { restoreCatalogue } from "../core/stored-catalogue.ts";
import { type Terms, termsOf } from "./pack.ts";
import { largeArraysOf, type Mark, patched, readPatch } from "./patches.ts";

export const PUBLICATION_FORMAT = 1;

/** Which version of each part a reader has. */
export interface Edition {
  readonly epoch: number;
  readonly catalogue: number;
  readonly model: number;
  /** For the large arrays of its model. */
  readonly arrays: readonly Mark[];
}

/** What a scenario's object sends to an isolate. What the isolate has of the arms and the model is left out. */
export interface Publication {
  readonly format: number;
  readonly edition: Edition;
  readonly settings: Settings;
  readonly salt: string;
  readonly keyDigests: readonly string[];
  readonly catalogue: readonly Uint8Array[];
  readonly model?: Uint8Array;
}

/** A publication, opened. */
export interface EdgeSnapshot extends Snapshot {
  readonly edition: Edition;
  readonly keyDigests: readonly string[];
  readonly terms: Terms;
  readonly arrays: readonly Float64Array[];
  readonly modelBytes: number;
}

type OpenedModel = Pick<EdgeSnapshot, "scorer" | "arrays" | "modelBytes">;

export function openCatalogue(parts: readonly Uint8Array[], known?: Catalogue): Catalogue | undefined {
  return parts.reduce((earlier, part) => restoreCatalogue(unpack(part), earlier), known);
}

function openModel(bytes: Uint8Array, catalogue: Catalogue, copies: readonly Float64Array[]): OpenedModel {
  let modelBytes = bytes.length;
  const published = unpack<PublishedModel>(bytes, (patch) => {
    const array = patched(copies, readPatch(patch));
    modelBytes += array.byteLength;
    return array;
  });
  return { scorer: loadScorer(published, catalogue), arrays: largeArraysOf(published), modelBytes };
}

/** `held` is the snapshot whose edition was named when asking. */
export function openPublication(publication: Publication, held: EdgeSnapshot | undefined): EdgeSnapshot {
  const { format, edition, settings, salt, keyDigests } = publication;
  if (format !== PUBLICATION_FORMAT) throw new Error(`Snapshot format ${format} is not one that this version reads.`);
  const catalogue = openCatalogue(publication.catalogue, held?.catalogue);
  const model = catalogue && publication.model ? openModel(publication.model, catalogue, held?.arrays ?? []) : held;
  if (!catalogue || !model) throw new Error("The snapshot is incomplete.");
  const { scorer, arrays, modelBytes } = model;
  const snapshot = { settings, catalogue, scorer, salt };
  return { ...snapshot, edition, keyDigests, terms: termsOf(snapshot), arrays, modelBytes };
}
