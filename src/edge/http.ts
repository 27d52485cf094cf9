import { concatBytes } from "@noble/hashes/utils.js";
import type { Context } from "hono";
import { InputError } from "../core/input.ts";
import type { Env } from "../platform.ts";
import { Unavailable } from "../scenario/calls.ts";

export type Routes = { Bindings: Env };
export type RouteContext = Context<Routes>;

/** A refusal with any other code is a 400. */
const STATUS_OF_CODE: Record<string, number> = {
  unauthorized: 401,
  key_required: 401,
  origin_not_allowed: 403,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  not_configured: 503,
};

const JSON_TYPE = { "content-type": "application/json" };
/** Public routes use no cookies, so any page may read their answers. A scenario's list of origins is checked by `admit`. */
export const PUBLIC_HEADERS: Record<string, string> = { ...JSON_TYPE, "access-control-allow-origin": "*" };
export const PRIVATE_HEADERS: Record<string, string> = {
  ...JSON_TYPE,
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

export function json(body: unknown, headers: Record<string, string>, status = 200): Response {
  return Response.json(body, { status, headers });
}

export interface Failure {
  readonly status: number;
  readonly code: string;
  readonly message: string;
}

/** What a caller is told of an error. Anything that is not their own mistake goes to the log instead. */
export function failureOf(error: unknown): Failure {
  if (error instanceof InputError)
    return { status: STATUS_OF_CODE[error.code] ?? 400, code: error.code, message: error.message };
  console.error(error);
  if (error instanceof Unavailable)
    return { status: 503, code: "unavailable", message: "the service could not take this just now; send it again" };
  return { status: 500, code: "internal", message: "the service failed; the Worker's log has the details" };
}

export function errorResponse(error: unknown, headers: Record<string, string>): Response {
  const { status, code, message } = failureOf(error);
  return json(
    { error: { code, message } },
    status === 429 || status === 503 ? { ...headers, "retry-after": status === 429 ? "10" : "1" } : headers,
    status,
  );
}

function tooLarge(limit: number): InputError {
  return new InputError(`the body is over ${limit} bytes; send less at once`, "too_large");
}

async function readStream(request: Request, limit: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length;
    if (bytes > limit) throw tooLarge(limit);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(concatBytes(...chunks));
}

/** A body of at most `limit` bytes, whatever its content type. One that states its length is refused unread. */
export function readText(request: Request, limit: number): Promise<string> {
  const length = request.headers.get("content-length");
  if (length === null) return readStream(request, limit);
  if (Number(length) > limit) throw tooLarge(limit);
  return request.text();
}
