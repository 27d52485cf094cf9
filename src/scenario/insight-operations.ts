import type * as v from "valibot";
import { whole } from "../backup/hold.ts";
import { parse, parseJson } from "../core/input.ts";
import { armPage, type armQuerySchema, segmentRows } from "../insight/arms.ts";
import { explain, questionSchema } from "../insight/explain.ts";
import { type Algorithms, algorithmsOf, type Glance, glanceOf, overviewOf } from "../insight/overview.ts";
import { type Range, type Series, seriesOf } from "../insight/series.ts";
import type { Keeper } from "../ledger/keeper.ts";
import type { Alert } from "../monitor/alert.ts";
import { editWatch, watchOf } from "../monitor/watch.ts";

/** What the console asks of a scenario. */
export const insightOperations = {
  glance: ({ ledger, surroundings }: Keeper): Glance => glanceOf(ledger, surroundings.now()),

  overview: (keeper: Keeper): string => JSON.stringify(overviewOf(whole(keeper), keeper.surroundings.now())),

  series: (keeper: Keeper, range: Range): Series => seriesOf(whole(keeper), range, keeper.surroundings.now()),

  armPage: (keeper: Keeper, query: v.InferOutput<typeof armQuerySchema>): string =>
    JSON.stringify(armPage(whole(keeper), query)),

  segments: (keeper: Keeper): string => JSON.stringify({ segments: segmentRows(whole(keeper)) }),

  explain: ({ ledger, surroundings }: Keeper, json: string): string =>
    JSON.stringify(explain(ledger, parse(questionSchema, parseJson(json)), surroundings.now())),

  algorithms: ({ ledger }: Keeper): Algorithms => algorithmsOf(ledger),

  alerts({ ledger }: Keeper): { alerts: Alert[] } {
    const { firing, past } = watchOf(ledger);
    return { alerts: [...firing, ...past] };
  },

  /** Brings the next check forward to now, which also wakes the monitors of an idle scenario. */
  checkSoon(keeper: Keeper): void {
    keeper.write((ledger) => Object.assign(editWatch(ledger), { checked: 0 }));
  },
};
