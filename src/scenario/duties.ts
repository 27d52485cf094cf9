import { restoring } from "../backup/restore.ts";
import type { Duty } from "../ledger/keeper.ts";
import { sweeping } from "../log/archive.ts";
import { erasing } from "../log/erase.ts";
import { retraining } from "../log/retrain.ts";
import { scrubbing } from "../log/scrub.ts";
import { learning } from "./learning.ts";
import { unparking, yielding } from "./receiving.ts";
import { resting } from "./resting.ts";
import { monitoring, notifying } from "./watching.ts";

/** All that a scenario's object does without being asked. Sweeping comes first, so that a full object has room to learn. */
export const DUTIES: readonly Duty[] = [
  restoring,
  unparking,
  ...[sweeping, learning, erasing, scrubbing, retraining, resting, monitoring, notifying].map(yielding),
];
