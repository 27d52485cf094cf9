import type { Catalogue } from "./catalogue.ts";
import type { Scorer } from "./scorer.ts";
import type { Settings } from "./settings.ts";

/** Everything that deciding reads. */
export interface Snapshot {
  readonly settings: Settings;
  readonly catalogue: Catalogue;
  readonly scorer: Scorer;
  readonly salt: string;
}
