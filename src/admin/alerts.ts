import { InputError } from "../core/input.ts";
import type { RouteContext } from "../edge/http.ts";
import { listingOf, send, type Webhook, webhookSchema } from "../monitor/webhook.ts";
import { noSuchScenario } from "../registry/names.ts";
import { registryObject } from "../scenario/api.ts";
import { randomSecret } from "../wire/secrets.ts";
import { type Admin, askEveryScenario, parsedBody } from "./admin.ts";

async function namedWebhook(c: RouteContext): Promise<Webhook> {
  const webhook = (await registryObject(c.env).webhooks()).find(({ id }) => id === c.req.param("id"));
  if (!webhook) throw new InputError("no webhook has this id; list them with GET /v1/webhooks", "not_found");
  return webhook;
}

export function addAlertRoutes(admin: Admin): void {
  admin.route("GET", "/v1/alerts", async ({ env }) => {
    const scenarios = await askEveryScenario(env, (object) => object.alerts());
    const alerts = scenarios.flatMap((scenario) => (scenario.unavailable ? [] : scenario.alerts));
    return { alerts: alerts.sort((a, b) => Date.parse(b.started) - Date.parse(a.started)) };
  });
  admin.scenario("POST", "/check", (_, { object }) => object.checkSoon());

  admin.route("GET", "/v1/webhooks", async ({ env }) => ({
    webhooks: (await registryObject(env).webhooks()).map(listingOf),
  }));

  admin.route("POST", "/v1/webhooks", async (c) => {
    const registry = registryObject(c.env);
    const wanted = await parsedBody(c, webhookSchema);
    // A misspelt name would mean alerts that never come.
    const names = await registry.names();
    const unknown = wanted.scenarios?.find((name) => !names.includes(name));
    if (unknown !== undefined) throw noSuchScenario(unknown);
    const webhook = { ...wanted, id: randomSecret(6), secret: randomSecret(), console: new URL(c.req.url).origin };
    await registry.addWebhook(webhook);
    return { ...listingOf(webhook), secret: webhook.secret };
  });

  admin.route("POST", "/v1/webhooks/:id/test", async (c) => {
    const webhook = await namedWebhook(c);
    const message = { type: "test", text: "This is a test from edgebandit. Alerts will arrive here." } as const;
    const attempt = await send(webhook, `test-${randomSecret(6)}`, message, admin.isolate.clock.now());
    await registryObject(c.env).noteAttempt(webhook.id, attempt);
    return attempt;
  });

  admin.route("DELETE", "/v1/webhooks/:id", async (c) =>
    registryObject(c.env).removeWebhook((await namedWebhook(c)).id),
  );
}
