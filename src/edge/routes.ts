import type { Hono } from "hono";
import { parseJson } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { bearerKey } from "./access.ts";
import { decideOne, decideSeveral } from "./decisions.ts";
import { errorResponse, json, PUBLIC_HEADERS, type RouteContext, type Routes, readText } from "./http.ts";
import type { Call, Isolate } from "./isolate.ts";
import { limitRate } from "./rate.ts";
import { report } from "./reports.ts";

const PREFLIGHT_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-allow-methods": "POST",
  "access-control-allow-headers": "content-type, authorization",
  "access-control-max-age": "86400",
};

export function callOf(isolate: Isolate, c: RouteContext, key = bearerKey(c.req.raw)): Call {
  return { isolate, env: c.env, background: c.executionCtx, request: c.req.raw, key };
}

/** The routes that web pages call. They use no middleware, which would slow every decision. */
export function addPublicRoutes(app: Hono<Routes>, isolate: Isolate): void {
  const route = (
    path: string,
    status: number,
    handle: (call: Call, body: unknown, c: RouteContext) => Promise<unknown>,
  ): void => {
    // Copying a Headers object is much quicker than building one from a record.
    const init = { status, headers: new Headers(PUBLIC_HEADERS) };
    app.options(path, () => new Response(null, { status: 204, headers: PREFLIGHT_HEADERS }));
    app.post(path, async (c) => {
      try {
        const call = callOf(isolate, c);
        const text = await readText(call.request, LIMITS.publicBodyBytes);
        await limitRate(call);
        return Response.json(await handle(call, text === "" ? {} : parseJson(text), c), init);
      } catch (error) {
        return errorResponse(error, PUBLIC_HEADERS);
      }
    });
  };

  route("/v1/scenarios/:name/decide", 200, (call, body, c) => decideOne(call, c.req.param("name") ?? "", body));
  route("/v1/decide", 200, decideSeveral);
  route("/v1/rewards", 202, (call, body) => report(call, "reward", body));
  route("/v1/exposures", 202, (call, body) => report(call, "exposure", body));
  app.get("/health", () => json({ ok: true }, PUBLIC_HEADERS));
}
