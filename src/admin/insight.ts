import * as v from "valibot";
import { parse } from "../core/input.ts";
import { armQuerySchema } from "../insight/arms.ts";
import { RANGES, type Range } from "../insight/series.ts";
import { type Admin, askEveryScenario, bodyOf } from "./admin.ts";

export const rangeSchema = v.optional(v.picklist(Object.keys(RANGES) as Range[]), "all");

export function addInsightRoutes(admin: Admin): void {
  admin.route("GET", "/v1/algorithms", async ({ env }) => ({
    scenarios: await askEveryScenario(env, (object) => object.algorithms()),
  }));

  admin.scenario("GET", "/overview", (_, { object }) => object.overview());
  admin.scenario("GET", "/timeline", (c, { object }) =>
    object.series(parse(rangeSchema, c.req.query("range"), "range")),
  );
  admin.scenario("GET", "/arms", (c, { object }) => object.armPage(parse(armQuerySchema, c.req.query())));
  admin.scenario("GET", "/segments", (_, { object }) => object.segments());
  admin.scenario("POST", "/explain", async (c, { object }) => object.explain((await bodyOf(c)) || "{}"));
}
