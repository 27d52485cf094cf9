import * as v from "valibot";
import { fields, InputError, parse, parseJson } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { parseScenario, type ScenarioInput } from "../core/settings.ts";
import { bearerKey, isAdminKey } from "../edge/access.ts";
import { readText } from "../edge/http.ts";
import { armQuerySchema } from "../insight/arms.ts";
import { RANGES, type Range } from "../insight/series.ts";
import { isScenarioName } from "../registry/names.ts";
import { registryObject } from "../scenario/api.ts";
import { SERVICE_HOLDOUT } from "../scenario/operations.ts";
import { type Admin, askEveryScenario, bodyOf } from "./admin.ts";
import { closeSession, openSession } from "./session.ts";

export const rangeSchema = v.optional(v.picklist(Object.keys(RANGES) as Range[]), "all");

export const templateSchema = fields({
  title: v.pipe(v.string(), v.trim(), v.minLength(1), v.maxLength(80)),
  description: v.optional(v.pipe(v.string(), v.maxLength(400)), ""),
  scenario: v.unknown(),
});

export function addConsoleRoutes(admin: Admin): void {
  admin.route("GET", "/v1/session", async () => undefined);
  admin.route("DELETE", "/v1/session", closeSession);
  admin.route("POST", "/v1/session", async (c) => {
    // Otherwise a session could renew itself for ever.
    if (!isAdminKey(c.env, bearerKey(c.req.raw)))
      throw new InputError("signing in needs the admin key", "unauthorized");
    return openSession(c, admin.isolate.clock.now());
  });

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

  admin.route("GET", "/v1/templates", ({ env }) => registryObject(env).templates());
  admin.route("PUT", "/v1/templates/:id", async (c) => {
    const id = c.req.param("id") ?? "";
    if (!isScenarioName(id)) throw new InputError(`id must be up to ${LIMITS.nameCharacters} letters, digits, _ and -`);
    const { scenario, ...words } = parse(templateSchema, parseJson(await readText(c.req.raw, LIMITS.templateBytes)));
    parseScenario(scenario, SERVICE_HOLDOUT);
    await registryObject(c.env).putTemplate({ id, ...words, scenario: scenario as ScenarioInput });
  });
  admin.route("DELETE", "/v1/templates/:id", (c) => registryObject(c.env).removeTemplate(c.req.param("id") ?? ""));
}
