import { Hono } from "hono";
import { Admin } from "./admin/admin.ts";
import { addAlertRoutes } from "./admin/alerts.ts";
import { addDeadLetterRoutes } from "./admin/dead-letters.ts";
import { addEvaluateRoute } from "./admin/evaluate.ts";
import { addInsightRoutes } from "./admin/insight.ts";
import { addLogRoutes } from "./admin/log.ts";
import { addScenarioRoutes } from "./admin/scenarios.ts";
import { addSessionRoutes } from "./admin/session.ts";
import { addStateRoutes } from "./admin/state.ts";
import { addTemplateRoutes } from "./admin/templates.ts";
import { InputError } from "./core/input.ts";
import { addDemoRoute } from "./demo/route.ts";
import { errorResponse, PRIVATE_HEADERS, type Routes } from "./edge/http.ts";
import type { Isolate } from "./edge/isolate.ts";
import { addPublicRoutes } from "./edge/routes.ts";
import { addPersonalizerRoutes } from "./personalizer/routes.ts";

/** Every route of the service. */
export function createApp(isolate: Isolate): Hono<Routes> {
  const app = new Hono<Routes>();
  addPublicRoutes(app, isolate);
  addDemoRoute(app, isolate);
  addPersonalizerRoutes(app, isolate);

  const admin = new Admin(app, isolate);
  addScenarioRoutes(admin);
  addLogRoutes(app, admin);
  addEvaluateRoute(admin);
  addStateRoutes(admin);
  addDeadLetterRoutes(admin);
  addSessionRoutes(admin);
  addInsightRoutes(admin);
  addTemplateRoutes(admin);
  addAlertRoutes(admin);

  app.notFound((c) =>
    errorResponse(
      new InputError(`no route takes ${c.req.method} at this path; check both`, "not_found"),
      PRIVATE_HEADERS,
    ),
  );
  app.onError((error) => errorResponse(error, PRIVATE_HEADERS));
  return app;
}
