import { type BackupCursor, backupPage } from "../backup/backup.ts";
import { change, whole } from "../backup/hold.ts";
import { type Restoring, restorePage, restoringOf } from "../backup/restore.ts";
import { InputError } from "../core/input.ts";
import type { PolicySettings } from "../core/policies/policy.ts";
import { parsePolicy } from "../core/policies/registry.ts";
import { type RewardRange, rewardRange } from "../core/reward.ts";
import { visitorOf } from "../core/sampler.ts";
import { type Imported, type Imports, importHistory, importsOf, parseImport } from "../history/import.ts";
import type { Keeper } from "../ledger/keeper.ts";
import { type Erasure, eraseVisitor } from "../log/erase.ts";
import { type LogPage, type LogQuery, latestStart, logPage } from "../log/export.ts";
import { lookUp } from "../log/lookup.ts";
import { type Retraining, retrainingOf, startRetraining, stopRetraining } from "../log/retrain.ts";
import type { Cursor } from "../log/rows.ts";
import type { Ticket } from "../wire/address.ts";

/** What can be asked of a scenario's log and stored state. */
export const logOperations = {
  logPage: (keeper: Keeper, query: LogQuery, cursor?: Cursor): LogPage => logPage(whole(keeper), query, cursor),

  /** What an evaluation of the latest `count` choices needs to begin. */
  latest(
    keeper: Keeper,
    query: LogQuery,
    count: number,
  ): { start?: Cursor; range: RewardRange; policy: PolicySettings } {
    const ledger = whole(keeper);
    const { reward, policy } = ledger.settings;
    return { start: latestStart(ledger, query, count), range: rewardRange(reward), policy };
  },

  lookUp(keeper: Keeper, name: string | Ticket, withContext: boolean): string {
    const finding = lookUp(whole(keeper), name, keeper.surroundings.now());
    return JSON.stringify(withContext ? finding : { ...finding, context: undefined });
  },

  eraseVisitor: (keeper: Keeper, userId: string): Erasure =>
    change(keeper, (ledger, now) => eraseVisitor(ledger, visitorOf(userId, ledger.head.salt), now)),

  imports: (keeper: Keeper): Imports => importsOf(whole(keeper)),

  importHistory(keeper: Keeper, json: string): Imported {
    const request = parseImport(json);
    if (retrainingOf(keeper.ledger).state === "running")
      throw new InputError("a retraining is running, and would drop this history; import after it", "conflict");
    return change(keeper, (ledger) => importHistory(ledger, request));
  },

  retraining: (keeper: Keeper): Retraining => retrainingOf(whole(keeper)),

  retrain(keeper: Keeper, policy: unknown): Retraining {
    const settings = parsePolicy(policy ?? keeper.ledger.settings.policy);
    change(keeper, (ledger) => startRetraining(ledger, settings));
    return retrainingOf(keeper.ledger);
  },

  cancelRetraining(keeper: Keeper): Retraining {
    change(keeper, (ledger) => stopRetraining(ledger, "cancelled"));
    return retrainingOf(keeper.ledger);
  },

  backupPage(keeper: Keeper, cursor?: BackupCursor): ReturnType<typeof backupPage> {
    whole(keeper);
    return backupPage(keeper, cursor);
  },

  restorePage,
  restoring: ({ ledger }: Keeper): Restoring => restoringOf(ledger.store),
};
