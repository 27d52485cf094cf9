import { setTimeout as sleep } from "node:timers/promises";
import { InputError, quote } from "../core/input.ts";
import { Refusal, refusalOf, type Service, UNREACHABLE } from "../remote/service.ts";
import { EXIT, Failure } from "./exit.ts";
import { readVariables } from "./line-files.ts";

export const LOCAL_URL = "http://127.0.0.1:8787";
export const KEY_FLAG = [
  "--admin-key <key>",
  "default: $ADMIN_KEY, or for a local service the one in .dev.vars",
] as const;

const ATTEMPTS = 5;
const TIMEOUT_MS = 120_000;

function findKey({ hostname }: URL): string | undefined {
  if (process.env.ADMIN_KEY) return process.env.ADMIN_KEY;
  // The development key is for this machine, and is never sent to another.
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
  return isLocal ? readVariables(".dev.vars").ADMIN_KEY : undefined;
}

/** The service at the address, and with the key, that the flags or the environment give. */
export class Connection implements Service {
  readonly origin: string;
  readonly #key: string;

  constructor({ url = process.env.EDGEBANDIT_URL || LOCAL_URL, adminKey }: { url?: string; adminKey?: string }) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new InputError(`--url must be an address such as ${LOCAL_URL}, but is ${quote(url)}`);
    }
    this.origin = new URL(url).origin;
    const key = (adminKey ?? findKey(new URL(url)))?.trim();
    if (!key) {
      const advice = "pass --admin-key, set ADMIN_KEY, or for a local service run this beside its .dev.vars";
      throw new Failure(`no admin key; ${advice}`, EXIT.unauthorised);
    }
    if (/[^ -~]/.test(key)) throw new InputError("the admin key must be plain text on one line");
    this.#key = key;
  }

  /** Sends `body` as JSON, or as it is if it is bytes. With `asVisitor`, without the key. Waits out 429 and 503. */
  async request(method: string, path: string, body?: unknown, { asVisitor = false } = {}): Promise<Response> {
    const isBytes = body instanceof Uint8Array;
    const headers = {
      "content-type": isBytes ? "application/octet-stream" : "application/json",
      ...(!asVisitor && { authorization: `Bearer ${this.#key}` }),
    };
    const init = { method, headers, body: isBytes ? body : JSON.stringify(body), redirect: "manual" } as const;
    for (let attempt = 1; ; attempt++) {
      const response = await this.#fetch(path, init);
      if (response.ok) return response;
      if (![429, 503].includes(response.status) || attempt === ATTEMPTS) throw await refusalOf(response);
      await response.body?.cancel();
      await sleep(1000 * Math.min(60, Number(response.headers.get("retry-after")) || attempt));
    }
  }

  /** Like `request`, for an answer in JSON. */
  async json<Answer>(...request: Parameters<Connection["request"]>): Promise<Answer> {
    const text = await (await this.request(...request)).text();
    try {
      return text === "" ? (undefined as Answer) : JSON.parse(text);
    } catch {
      throw new Failure(`${this.origin} did not answer in JSON; is this edgebandit?`);
    }
  }

  /** The time limit covers the wait for an answer, and not the reading of a long one. */
  async #fetch(path: string, init: RequestInit): Promise<Response> {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
    try {
      return await fetch(this.origin + path, { ...init, signal: patience.signal });
    } catch (error) {
      const cause = patience.signal.aborted
        ? "no answer in time"
        : ((error as Error).cause as Error | undefined)?.message;
      throw new Refusal(`cannot reach ${this.origin} (${cause}); start the service, or pass --url`, UNREACHABLE);
    } finally {
      clearTimeout(timer);
    }
  }
}
