import * as v from "valibot";
import type { BackupCursor } from "../backup/backup.ts";
import { fields, InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { PRIVATE_HEADERS } from "../edge/http.ts";
import { type Admin, bodyOf, parsedBody } from "./admin.ts";
import { NEXT_HEADER } from "./log.ts";

export const retrainSchema = fields({ policy: v.optional(v.unknown()) });

function backupCursor(after: string | undefined): BackupCursor | undefined {
  if (after === undefined) return undefined;
  const parts = /^([0-9a-f]+)\.(\d+)\.(.+)$/s.exec(after);
  if (!parts) throw new InputError(`after must come from the ${NEXT_HEADER} header`);
  return [parts[1], Number(parts[2]), parts[3]];
}

function checkPageSize(bytes: number): void {
  if (bytes > LIMITS.backupPageBytes)
    throw new InputError(`the body is over ${LIMITS.backupPageBytes} bytes; send one page at a time`, "too_large");
}

/** The routes that replace what a scenario has learned. */
export function addStateRoutes(admin: Admin): void {
  admin.scenario("GET", "/import", (_, { object }) => object.imports());
  admin.scenario("POST", "/import", async (c, { object }) => object.importHistory(await bodyOf(c)));

  admin.scenario("GET", "/retrain", (_, { object }) => object.retraining());
  admin.scenario("DELETE", "/retrain", (_, { object }) => object.cancelRetraining());
  admin.scenario("POST", "/retrain", async (c, { object }) =>
    object.retrain((await parsedBody(c, retrainSchema)).policy),
  );

  admin.scenario("GET", "/backup", async (c, { object }) => {
    const { page, next } = await object.backupPage(backupCursor(c.req.query("after")));
    const headers = new Headers({ ...PRIVATE_HEADERS, "content-type": "application/octet-stream" });
    if (next) headers.set(NEXT_HEADER, encodeURIComponent(next.join(".")));
    return new Response(page as Uint8Array<ArrayBuffer>, { headers });
  });
  admin.scenario("GET", "/restore", (_, { object }) => object.restoring());
  admin.scenario("POST", "/restore", async (c, { object }) => {
    checkPageSize(Number(c.req.header("content-length")));
    const page = new Uint8Array(await c.req.arrayBuffer());
    checkPageSize(page.length);
    return object.restorePage(page);
  });
}
