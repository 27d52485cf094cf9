import { InputError, quote } from "../core/input.ts";
import type { Env } from "../platform.ts";
import { noSuchScenario } from "../registry/names.ts";
import type { EdgeSnapshot } from "../wire/publication.ts";
import { digestOf, sameSecret, scenarioOfKey } from "../wire/secrets.ts";
import type { Call } from "./isolate.ts";

export function bearerKey(request: Request): string | undefined {
  const header = request.headers.get("authorization");
  return header === null ? undefined : /^Bearer +(.+)$/i.exec(header)?.[1];
}

/** Nobody is the admin while no key is set. */
export function isAdminKey({ ADMIN_KEY }: Env, key: string | undefined): boolean {
  return !!ADMIN_KEY && key !== undefined && sameSecret(digestOf(ADMIN_KEY), digestOf(key));
}

/** A scenario that the caller may use. */
export interface Admission {
  readonly name: string;
  readonly snapshot: EdgeSnapshot;
  readonly keyed: boolean;
}

export function needsKey(what: string): InputError {
  return new InputError(
    `${what} needs the scenario's key; send it from your backend as "Authorization: Bearer KEY"`,
    "key_required",
  );
}

function holds(snapshot: EdgeSnapshot | undefined, key: string): boolean {
  const digest = digestOf(key);
  return snapshot?.keyDigests.some((known) => sameSecret(known, digest)) ?? false;
}

function admitVisitor({ request }: Call, name: string, snapshot: EdgeSnapshot | undefined): Admission {
  if (!snapshot) throw noSuchScenario(name);
  const { requireKey, origins } = snapshot.settings.access;
  if (requireKey) throw needsKey("this scenario");
  const origin = origins ? request.headers.get("origin") : null;
  if (origin !== null && !origins?.includes(origin)) {
    throw new InputError(
      `the origin ${quote(origin)} may not use this scenario; add it to access.origins`,
      "origin_not_allowed",
    );
  }
  return { name, snapshot, keyed: false };
}

async function admitKeyed({ isolate, env, background }: Call, name: string, key: string): Promise<Admission> {
  const admin = isAdminKey(env, key);
  const refusal = (): InputError => new InputError("the key is wrong, revoked, or another scenario's", "unauthorized");
  if (!admin && scenarioOfKey(key) !== name) throw refusal();
  let snapshot = await isolate.snapshots.get(name, env, background);
  if (!admin && !holds(snapshot, key)) {
    // The key may be newer than the snapshot.
    snapshot = await isolate.snapshots.recheck(name, env, background);
    if (!holds(snapshot, key)) throw refusal();
  }
  if (!snapshot) throw noSuchScenario(name);
  return { name, snapshot, keyed: true };
}

/** Finds a scenario and checks the caller against it. A wrong key is refused rather than treated as none. */
export function admit(call: Call, name: string): Admission | Promise<Admission> {
  if (call.key !== undefined) return admitKeyed(call, name, call.key);
  const snapshot = call.isolate.snapshots.get(name, call.env, call.background);
  return snapshot instanceof Promise
    ? snapshot.then((found) => admitVisitor(call, name, found))
    : admitVisitor(call, name, snapshot);
}
