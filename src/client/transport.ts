import type { ClientOptions } from "./types.ts";

const RETRY_DELAYS_MS = [500, 2000];
const REPORT_TIMEOUT_MS = 10_000;

export interface Transport {
  /** Gives the parsed answer, or `undefined` after any failure. */
  post<Answer>(path: string, body: unknown, timeoutMs: number, delays?: readonly number[]): Promise<Answer | undefined>;
  /** Sends rewards or exposures so that they outlive the page. Repeats count once, so failures are retried. */
  report(path: string, body: unknown): Promise<boolean>;
  /** Waits for the reports that are under way. */
  settled(): Promise<unknown>;
}

/** A refusal by a proxy, or by a service binding that is not connected, is not JSON. */
function reasonIn(body: string, status: number): string {
  try {
    return JSON.parse(body).error.message;
  } catch {
    return `${status} ${body.slice(0, 200)}`;
  }
}

export function createTransport({
  url,
  key,
  fetch: send = (...call) => fetch(...call),
  onError = console.warn,
}: ClientOptions): Transport {
  const underWay = new Set<Promise<unknown>>();

  async function post<Answer>(
    path: string,
    body: unknown,
    timeoutMs: number,
    delays: readonly number[] = [],
  ): Promise<Answer | undefined> {
    const abort = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let status = 500;
    const exchange = async (): Promise<Answer> => {
      // With no content type the body is plain text, which needs no preflight.
      const response = await send(`${url.replace(/\/+$/, "")}/v1/${path}`, {
        method: "POST",
        body: JSON.stringify(body),
        headers: key ? { authorization: `Bearer ${key}` } : {},
        signal: abort.signal,
        ...(delays.length > 0 && { keepalive: true }),
      });
      status = response.status;
      if (response.ok) return (await response.json()) as Answer;
      throw new Error(`edgebandit: ${reasonIn(await response.text(), status)}`);
    };
    try {
      // A race, because a fetch that the caller supplies may ignore the signal.
      return await new Promise((resolve, reject) => {
        timer = setTimeout(() => {
          reject(new Error("edgebandit: no answer in time"));
          abort.abort();
        }, timeoutMs);
        exchange().then(resolve, reject);
      });
    } catch (error) {
      if (delays.length === 0 || (status < 500 && status !== 429)) return void onError(error);
    } finally {
      clearTimeout(timer);
    }
    await new Promise((resolve) => setTimeout(resolve, delays[0]));
    return post(path, body, timeoutMs, delays.slice(1));
  }

  return {
    post,
    async report(path, body) {
      const sending = post(path, body, REPORT_TIMEOUT_MS, RETRY_DELAYS_MS);
      underWay.add(sending);
      const answer = await sending;
      underWay.delete(sending);
      return answer !== undefined;
    },
    settled: () => Promise.all(underWay),
  };
}
