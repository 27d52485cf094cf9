import { Catalogue } from "../core/catalogue.ts";
import { unpack } from "../core/codec.ts";
import { loadScorer } from "../core/published.ts";
import { learnerSetup, type Settings } from "../core/settings.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { type Terms, termsOf } from "./pack.ts";

export const PUBLICATION_FORMAT = 1;

/** Which version of each part a reader has. */
export interface Edition {
  readonly epoch: number;
  readonly catalogue: number;
  readonly model: number;
}

/** What a scenario's object sends to an isolate. The large parts are left out when the isolate has them. */
export interface Publication {
  readonly format: number;
  readonly edition: Edition;
  readonly settings: Settings;
  readonly salt: string;
  readonly keyDigests: readonly string[];
  readonly catalogue?: Uint8Array;
  readonly model?: Uint8Array;
}

/** A publication, opened. */
export interface EdgeSnapshot extends Snapshot {
  readonly edition: Edition;
  readonly keyDigests: readonly string[];
  readonly terms: Terms;
  readonly catalogueBytes: number;
  readonly modelBytes: number;
}

/** `held` is the snapshot whose edition was named when asking. */
export function openPublication(publication: Publication, held: EdgeSnapshot | undefined): EdgeSnapshot {
  const { format, edition, settings, salt, keyDigests } = publication;
  if (format !== PUBLICATION_FORMAT) throw new Error(`Snapshot format ${format} is not one that this version reads.`);
  const catalogue = publication.catalogue ? Catalogue.restore(unpack(publication.catalogue)) : held?.catalogue;
  const scorer =
    catalogue && publication.model ? loadScorer(publication.model, learnerSetup(settings, catalogue)) : held?.scorer;
  if (!catalogue || !scorer) throw new Error("The snapshot is incomplete.");
  const snapshot = { settings, catalogue, scorer, salt };
  return {
    ...snapshot,
    edition,
    keyDigests,
    terms: termsOf(snapshot),
    catalogueBytes: publication.catalogue?.length ?? held?.catalogueBytes ?? 0,
    modelBytes: publication.model?.length ?? held?.modelBytes ?? 0,
  };
}
