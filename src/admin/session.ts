import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { InputError } from "../core/input.ts";
import { bearerKey, isAdminKey } from "../edge/access.ts";
import type { RouteContext } from "../edge/http.ts";
import { registryObject } from "../scenario/api.ts";
import { digestOf, randomSecret } from "../wire/secrets.ts";
import type { Admin } from "./admin.ts";

const COOKIE = "edgebandit-session";
const SESSION_SECONDS = 12 * 3600;

/** Over https the name starts with __Host-, which keeps a neighbouring subdomain from setting it. */
function cookieOptions(c: RouteContext): { httpOnly: true; sameSite: "Strict"; prefix?: "host" } {
  return { httpOnly: true, sameSite: "Strict", prefix: c.req.url.startsWith("https:") ? "host" : undefined };
}

/** The admin key is part of the digest, so changing it ends every session. */
function digestFor({ env }: RouteContext, token: string): string {
  return digestOf(`${env.ADMIN_KEY}\n${token}`);
}

/**
 * SameSite does not stop another port or subdomain. Those cannot add a header without a preflight, which admin routes
 * never grant. A download link cannot add one either, so a GET may rest on the browser's own word.
 */
function isFromConsole({ req }: RouteContext): boolean {
  const site = req.header("sec-fetch-site");
  if (site !== undefined && site !== "same-origin") return false;
  return req.header("edgebandit-console") !== undefined || (req.method === "GET" && site !== undefined);
}

export async function hasSession(c: RouteContext, now: number): Promise<boolean> {
  const token = getCookie(c, COOKIE, cookieOptions(c).prefix);
  if (!token || !c.env.ADMIN_KEY || !isFromConsole(c)) return false;
  return registryObject(c.env).hasSession(digestFor(c, token), now);
}

async function openSession(c: RouteContext, now: number): Promise<Response> {
  // Otherwise a session could renew itself for ever.
  if (!isAdminKey(c.env, bearerKey(c.req.raw))) throw new InputError("signing in needs the admin key", "unauthorized");
  const token = randomSecret();
  await registryObject(c.env).openSession(digestFor(c, token), now, now + 1000 * SESSION_SECONDS);
  setCookie(c, COOKIE, token, { ...cookieOptions(c), maxAge: SESSION_SECONDS });
  return c.body(null, 204);
}

async function closeSession(c: RouteContext): Promise<Response> {
  const token = deleteCookie(c, COOKIE, cookieOptions(c));
  if (token) await registryObject(c.env).closeSession(digestFor(c, token));
  return c.body(null, 204);
}

export function addSessionRoutes(admin: Admin): void {
  admin.route("GET", "/v1/session", async () => undefined);
  admin.route("POST", "/v1/session", (c) => openSession(c, admin.isolate.clock.now()));
  admin.route("DELETE", "/v1/session", closeSession);
}
