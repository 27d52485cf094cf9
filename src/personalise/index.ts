import type { Context, MiddlewareHandler } from "hono";
import { type ClientOptions, createClient, type DecideOptions, type Decision } from "../client/index.ts";
import { isCrawler } from "../edge/crawlers.ts";
import type { Service } from "./in-process.ts";
import { privately } from "./privately.ts";
import { type Answered, fillPage } from "./rewrite.ts";

export { inProcess, type Service } from "./in-process.ts";
export { privately } from "./privately.ts";

export interface EdgeOptions extends Pick<ClientOptions, "key" | "userId" | "timeoutMs" | "onError"> {
  /** A service binding to edgebandit, or `inProcess(env, ctx)`. */
  readonly service: Service;
}

export type EdgeRequest = Omit<DecideOptions, "defer" | "keepSeconds">;

/** What the service must know of the visitor, who is not the one calling it. */
const FORWARDED = ["user-agent", "cf-connecting-ip"];

/** Decides for one visitor's request. Every decision is deferred, so a prefetched page counts only if it is then seen. */
export class Personaliser {
  /** Whether anything has been decided, and so whether the response is personal. */
  used = false;
  readonly #request: Request;
  readonly #options: EdgeOptions;

  constructor(request: Request, options: EdgeOptions) {
    this.#request = request;
    this.#options = options;
  }

  /** It never throws. A crawler gets no choices, as does everyone when the service fails or is slow. */
  async decide<Payload = unknown>(scenario: string, options?: EdgeRequest): Promise<Decision<Payload>> {
    this.used = true;
    if (isCrawler(this.#request)) return { choices: [] };
    const client = createClient({
      ...this.#options,
      url: "https://edgebandit.invalid",
      fetch: (url, init) => this.#forward(url, init),
    });
    return client.decide(scenario, { ...options, defer: true });
  }

  /** Fills an HTML page's `data-bandit` elements from one request for each scenario. Any other response passes unchanged. */
  async rewrite(page: Response | Promise<Response>, requests: Record<string, EdgeRequest>): Promise<Response> {
    const response = await page;
    if (response.status !== 200 || !response.headers.get("content-type")?.toLowerCase().startsWith("text/html"))
      return response;
    const answers = Object.entries(requests).map(
      async ([scenario, request]): Promise<[string, Answered]> => [
        scenario,
        { items: request.items, decision: await this.decide(scenario, request) },
      ],
    );
    return fillPage(response, new Map(await Promise.all(answers)));
  }

  async #forward(url: string, { method, body, headers: own }: RequestInit): Promise<Response> {
    const headers = new Headers(own);
    for (const name of FORWARDED) {
      const value = this.#request.headers.get(name);
      if (value !== null) headers.set(name, value);
    }
    const { country, timezone } = this.#request.cf ?? {};
    return this.#options.service.fetch(new Request(url, { method, body, headers, cf: { country, timezone } }));
  }
}

export function personalise(request: Request, options: EdgeOptions): Personaliser {
  return new Personaliser(request, options);
}

/** Hono middleware. It sets `c.var.bandit`, and keeps any response that used it out of shared caches. */
export function bandit(
  optionsOf: (c: Context) => EdgeOptions,
): MiddlewareHandler<{ Variables: { bandit: Personaliser } }> {
  return async (c, next) => {
    const personaliser = personalise(c.req.raw, optionsOf(c));
    c.set("bandit", personaliser);
    await next();
    if (!personaliser.used) return;
    const response = privately(c.res);
    // Hono merges the old response's headers into a new one, unless it is cleared first.
    c.res = undefined;
    c.res = response;
  };
}
