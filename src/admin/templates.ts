import * as v from "valibot";
import { fields, InputError, parse, parseJson } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { parseScenario, type ScenarioInput } from "../core/settings.ts";
import { readText } from "../edge/http.ts";
import { isScenarioName } from "../registry/names.ts";
import { registryObject } from "../scenario/api.ts";
import { SERVICE_HOLDOUT } from "../scenario/operations.ts";
import type { Admin } from "./admin.ts";

export const templateSchema = fields({
  title: v.pipe(v.string(), v.trim(), v.minLength(1), v.maxLength(80)),
  description: v.optional(v.pipe(v.string(), v.maxLength(400)), ""),
  scenario: v.unknown(),
});

export function addTemplateRoutes(admin: Admin): void {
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
