import type { Hono } from "hono";
import type * as v from "valibot";
import { InputError, parse, parseJson } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { isAdminKey } from "../edge/access.ts";
import { json, PRIVATE_HEADERS, type RouteContext, type Routes, readText } from "../edge/http.ts";
import type { Isolate } from "../edge/isolate.ts";
import { limitRate } from "../edge/rate.ts";
import { callOf } from "../edge/routes.ts";
import { type Env, REAL_CLOCK, within } from "../platform.ts";
import { isScenarioName, noSuchScenario } from "../registry/names.ts";
import { registryObject, scenarioObject } from "../scenario/api.ts";
import { hasSession } from "./session.ts";

type Method = "GET" | "PUT" | "POST" | "PATCH" | "DELETE";

/** A Response is sent as it is, a string as JSON text, nothing as a 204, and anything else as JSON. */
type Handler<Targets extends unknown[] = []> = (c: RouteContext, ...targets: Targets) => Promise<unknown>;

export interface NamedScenario {
  readonly name: string;
  readonly object: ReturnType<typeof scenarioObject>;
}

export function bodyOf(c: RouteContext): Promise<string> {
  return readText(c.req.raw, LIMITS.adminBodyBytes);
}

/** An empty body stands for an empty object. */
export async function parsedBody<Output>(c: RouteContext, schema: v.GenericSchema<unknown, Output>): Promise<Output> {
  return parse(schema, parseJson((await bodyOf(c)) || "{}"));
}

/** One scenario's answer among many. A broken one must not hide the others, so it is listed as unavailable. */
export type Listed<Answer> = { readonly name: string } & (
  | (Answer & { readonly unavailable?: undefined })
  | { readonly unavailable: true }
);

const ANSWER_MS = 10_000;

export async function askEveryScenario<Answer>(
  env: Env,
  ask: (object: NamedScenario["object"]) => Promise<Answer>,
): Promise<Listed<Answer>[]> {
  const names = await registryObject(env).names();
  const answers = await Promise.allSettled(
    names.map((name) => within(REAL_CLOCK, ANSWER_MS, ask(scenarioObject(env, name)))),
  );
  return answers.map(
    (answer, i) =>
      ({ name: names[i], ...(answer.status === "fulfilled" ? answer.value : { unavailable: true }) }) as Listed<Answer>,
  );
}

/** Adds routes that only the admin can reach. There is no other way to add one, so none can be left open. */
export class Admin {
  readonly isolate: Isolate;
  readonly #app: Hono<Routes>;

  constructor(app: Hono<Routes>, isolate: Isolate) {
    this.#app = app;
    this.isolate = isolate;
  }

  route(method: Method, path: string, handle: Handler): void {
    this.#app.on(method, path, async (c) => {
      const call = callOf(this.isolate, c);
      await limitRate(call);
      if (!isAdminKey(c.env, call.key) && !(await hasSession(c, this.isolate.clock.now()))) {
        throw new InputError(
          'this route needs "Authorization: Bearer <ADMIN_KEY>"; locally, the key is in .dev.vars',
          "unauthorized",
        );
      }
      const result = await handle(c);
      if (result instanceof Response) return result;
      if (result === undefined) return new Response(null, { status: 204 });
      return typeof result === "string"
        ? new Response(result, { headers: PRIVATE_HEADERS })
        : json(result, PRIVATE_HEADERS);
    });
  }

  /** A route below a scenario that exists. After any but a GET, this isolate decides on the change at once. */
  scenario(method: Method, path: string, handle: Handler<[NamedScenario]>): void {
    this.route(method, `/v1/scenarios/:name${path}`, async (c) => {
      const name = c.req.param("name") ?? "";
      if (!isScenarioName(name) || !(await registryObject(c.env).has(name))) throw noSuchScenario(name);
      try {
        return await handle(c, { name, object: scenarioObject(c.env, name) });
      } finally {
        if (method !== "GET") this.isolate.snapshots.forget(name);
      }
    });
  }
}
