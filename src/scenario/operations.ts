import { change, whole } from "../backup/hold.ts";
import { parseJson } from "../core/input.ts";
import { parseScenario, type Settings } from "../core/settings.ts";
import { patchedScenario, type Revision, replacedScenario, revise, withArmsPatched } from "../ledger/configure.ts";
import type { Keeper } from "../ledger/keeper.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { publish } from "../ledger/publisher.ts";
import { type CompactStats, compactStats } from "../ledger/stats.ts";
import type { Edition, Publication } from "../wire/publication.ts";
import { receive } from "./receiving.ts";

export const SERVICE_HOLDOUT = 0.05;

/** What a change leaves: the settings with their defaults filled in, and how many arms there are. */
export interface Changed extends Settings {
  readonly name: string;
  readonly armCount: number;
}

/** Arms come as UTF-8, since one character outside Latin-1 doubles the size of a string on both sides of the call. */
function parseBytes(json: Uint8Array): unknown {
  return parseJson(new TextDecoder().decode(json));
}

function replace(keeper: Keeper, revision: Revision): Changed {
  change(keeper, (ledger, now) => revise(ledger, revision, now));
  return changed(keeper.ledger);
}

function changed({ head, settings, catalogue }: Ledger): Changed {
  return { name: head.name, ...settings, armCount: catalogue.listedCount };
}

/** What can be asked of a scenario. Large documents cross as JSON text, which is quicker than cloning their objects. */
export const scenarioOperations = {
  exists(keeper: Keeper): boolean {
    return keeper.exists;
  },

  /** Returns `undefined` for a scenario that does not exist. */
  publish(keeper: Keeper, held?: Edition): Publication | undefined {
    return keeper.exists ? publish(keeper.ledger, held) : undefined;
  },

  ingest: receive,

  put(keeper: Keeper, name: string, json: Uint8Array): Changed {
    const scenario = parseScenario(parseBytes(json), SERVICE_HOLDOUT);
    if (keeper.exists) return replace(keeper, replacedScenario(keeper.ledger, scenario));
    keeper.start({ name, keys: [] }, scenario);
    return changed(keeper.ledger);
  },

  patch(keeper: Keeper, json: string): Changed {
    return replace(keeper, patchedScenario(keeper.ledger, parseJson(json), SERVICE_HOLDOUT));
  },

  patchArms(keeper: Keeper, json: Uint8Array): Changed {
    return replace(keeper, withArmsPatched(keeper.ledger, parseBytes(json)));
  },

  read({ ledger: { settings, catalogue } }: Keeper): string {
    return JSON.stringify({ ...settings, arms: catalogue.listed });
  },

  stats(keeper: Keeper, item?: string): CompactStats {
    return compactStats(whole(keeper), item);
  },

  /** Forgets every decision and all that was learned. The arms, settings and keys stay. */
  reset(keeper: Keeper): Changed {
    const { head, settings, catalogue } = whole(keeper);
    const { name, keys, salt, epoch } = head;
    keeper.start({ name, keys, salt, formerEpoch: epoch }, { settings, arms: catalogue.listed });
    return changed(keeper.ledger);
  },

  erase(keeper: Keeper): Promise<void> {
    return keeper.erase();
  },
};
