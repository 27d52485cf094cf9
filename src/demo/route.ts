import type { Hono } from "hono";
import { toBytes } from "../core/utf8.ts";
import type { Routes } from "../edge/http.ts";
import type { Isolate } from "../edge/isolate.ts";
import { registryObject, scenarioObject } from "../scenario/api.ts";
import { DEMO_SCENARIOS } from "./catalogue.ts";

/** Creates the demo's scenarios when its pages are first opened. On a deployed service the route does not exist. */
export function addDemoRoute(app: Hono<Routes>, isolate: Isolate): void {
  app.post("/v1/demo", async (c) => {
    if (!c.env.DEMO) return c.notFound();
    const registry = registryObject(c.env);
    for (const [name, scenario] of Object.entries(DEMO_SCENARIOS)) {
      if (await registry.has(name)) continue;
      await registry.add(name);
      await scenarioObject(c.env, name).put(name, toBytes(JSON.stringify(scenario)));
      isolate.snapshots.forget(name);
    }
    return c.body(null, 204);
  });
}
