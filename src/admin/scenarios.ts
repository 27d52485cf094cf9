import { InputError, parseJson } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { listPolicies } from "../core/policies/registry.ts";
import { parseScenario } from "../core/settings.ts";
import { toBytes } from "../core/utf8.ts";
import type { RouteContext } from "../edge/http.ts";
import { isScenarioName } from "../registry/names.ts";
import { registryObject, scenarioObject } from "../scenario/api.ts";
import { SERVICE_HOLDOUT } from "../scenario/operations.ts";
import { type Admin, askEveryScenario, bodyOf } from "./admin.ts";
import { statsResponse } from "./stats.ts";

/** Gives the body. A name is listed before its object has data, so that none can exist unlisted; and only for a sound scenario. */
async function listName(c: RouteContext, name: string): Promise<Uint8Array> {
  const body = await bodyOf(c);
  const registry = registryObject(c.env);
  if (!(await registry.has(name))) {
    parseScenario(parseJson(body), SERVICE_HOLDOUT);
    await registry.add(name);
  }
  return toBytes(body);
}

export function addScenarioRoutes(admin: Admin): void {
  admin.route("GET", "/v1/policies", async () => ({ policies: listPolicies() }));

  admin.route("GET", "/v1/scenarios", async ({ env }) => ({
    scenarios: await askEveryScenario(env, (object) => object.glance()),
  }));

  admin.route("PUT", "/v1/scenarios/:name", async (c) => {
    const name = c.req.param("name") ?? "";
    if (!isScenarioName(name)) {
      throw new InputError(
        `name must be up to ${LIMITS.nameCharacters} letters, digits, _ and -, starting with a letter or digit`,
      );
    }
    const body = await listName(c, name);
    const changed = await scenarioObject(c.env, name).put(name, body);
    // A delete may have run in between.
    await registryObject(c.env).add(name);
    admin.isolate.snapshots.forget(name);
    return changed;
  });

  admin.scenario("GET", "", (_, { object }) => object.read());
  admin.scenario("PATCH", "", async (c, { object }) => object.patch(await bodyOf(c)));
  admin.scenario("PATCH", "/arms", async (c, { object }) => object.patchArms(await bodyOf(c).then(toBytes)));
  admin.scenario("GET", "/stats", async (c, { object }) => statsResponse(await object.stats(c.req.query("item"))));
  admin.scenario("POST", "/reset", (_, { object }) => object.reset());
  admin.scenario("DELETE", "", async ({ env }, { name, object }) => {
    const registry = registryObject(env);
    await object.erase();
    await registry.eraseDeadLetters(name);
    await registry.remove(name);
    // A PUT may have run in between.
    if (await object.exists()) await registry.add(name);
  });

  admin.scenario("POST", "/keys", (_, { object }) => object.createKey());
  admin.scenario("GET", "/keys", async (_, { object }) => ({ keys: await object.listKeys() }));
  admin.scenario("DELETE", "/keys/:id", (c, { object }) => object.revokeKey(c.req.param("id") ?? ""));
}
