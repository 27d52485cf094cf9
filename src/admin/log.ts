import type { Hono } from "hono";
import * as v from "valibot";
import { idSchema } from "../core/arm.ts";
import { fields, InputError, parse } from "../core/input.ts";
import { toBytes } from "../core/utf8.ts";
import { admit } from "../edge/access.ts";
import { PRIVATE_HEADERS, type RouteContext, type Routes } from "../edge/http.ts";
import type { Isolate } from "../edge/isolate.ts";
import { limitRate } from "../edge/rate.ts";
import { callOf } from "../edge/routes.ts";
import { parseTime } from "../files/time.ts";
import { eraseFromArchive } from "../log/archive.ts";
import { FORMATS, type Format, type LogPage, type LogQuery } from "../log/export.ts";
import { scenarioObject } from "../scenario/api.ts";
import { scenarioOfKey } from "../wire/secrets.ts";
import { type Admin, type NamedScenario, parsedBody } from "./admin.ts";

/** Present on a page of a log or a backup that is not the last. Send its value as `after`. */
export const NEXT_HEADER = "edgebandit-next";

export const rangeFields = { from: v.optional(v.string()), to: v.optional(v.string()) };
const switchSchema = v.optional(v.picklist(["true", "false"]));

export const logQuerySchema = fields({
  ...rangeFields,
  format: v.optional(v.picklist(Object.keys(FORMATS) as Format[]), "jsonl"),
  open: switchSchema,
  paged: switchSchema,
  after: v.optional(v.pipe(v.string(), v.regex(/^\d{1,12}\.\d{1,9}\.\d{1,9}$/, `must come from ${NEXT_HEADER}`))),
});

export const eraseSchema = fields({ userId: idSchema, after: v.optional(v.string()) });

export function queryOf(range: { from?: string; to?: string }, format: Format, open: boolean): LogQuery {
  const from = range.from === undefined ? 0 : parseTime(range.from, "from");
  const to = range.to === undefined ? Infinity : parseTime(range.to, "to");
  if (from >= to) throw new InputError("from must be before to");
  return { format, from, to, open };
}

/** Asks for each page only when the reader has taken the last. A failure breaks the download, so none looks complete. */
function streamOf(object: NamedScenario["object"], query: LogQuery, first: LogPage): ReadableStream<Uint8Array> {
  let page: LogPage | undefined;
  return new ReadableStream({
    async pull(controller) {
      do page = page ? await object.logPage(query, page.next) : first;
      while (page.text === "" && page.next);
      if (page.text !== "") controller.enqueue(toBytes(page.text));
      if (!page.next) controller.close();
    },
  });
}

async function exportLog(c: RouteContext, { name, object }: NamedScenario): Promise<Response> {
  const { format, open, paged, after, ...range } = parse(logQuerySchema, c.req.query());
  const query = queryOf(range, format, open === "true");
  const page = await object.logPage(query, after?.split(".").map(Number) as [number, number, number] | undefined);
  const headers = {
    ...PRIVATE_HEADERS,
    "content-type": FORMATS[format].type,
    "content-disposition": `attachment; filename="${name}.${format}"`,
  };
  if (paged !== "true") return new Response(streamOf(object, query, page), { headers });
  return new Response(page.text, { headers: page.next ? { ...headers, [NEXT_HEADER]: page.next.join(".") } : headers });
}

async function erase(c: RouteContext, { name, object }: NamedScenario): Promise<{ erased: number; next?: string }> {
  const { userId, after } = await parsedBody(c, eraseSchema);
  const { erased, more } = after ? { erased: 0, more: false } : await object.eraseVisitor(userId);
  if (more) return { erased, next: "" };
  if (!c.env.ARCHIVE) return { erased };
  const archived = await eraseFromArchive(c.env.ARCHIVE, name, userId, after || undefined);
  return { erased: erased + archived.erased, next: archived.next };
}

function lookUp(isolate: Isolate, c: RouteContext, name: string, withContext: boolean): Promise<string> {
  const id = parse(idSchema, c.req.param("id"), "id");
  return scenarioObject(c.env, name).lookUp(isolate.signer(c.env).verify(id) ?? id, withContext);
}

export function addLogRoutes(app: Hono<Routes>, admin: Admin): void {
  const { isolate } = admin;
  // Whoever sends rewards may see what became of them, but not the visitor's context. Other callers must be the admin.
  app.get("/v1/scenarios/:name/decisions/:id", async (c, next) => {
    const call = callOf(isolate, c);
    if (scenarioOfKey(call.key ?? "") === undefined) return next();
    await limitRate(call);
    const { name } = await admit(call, c.req.param("name"));
    return new Response(await lookUp(isolate, c, name, false), { headers: PRIVATE_HEADERS });
  });
  admin.scenario("GET", "/decisions/:id", (c, { name }) => lookUp(isolate, c, name, true));
  admin.scenario("GET", "/log", exportLog);
  admin.scenario("POST", "/log/erase", erase);
}
