import { Refusal, refusalOf, type Service, UNREACHABLE } from "../remote/service.ts";

/** Announces "signed-out" when the session has ended, and "changed" when whatever is on screen may be stale. */
export const news = new EventTarget();

export async function call<Answer>(method: string, path: string, body?: unknown, key?: string): Promise<Answer> {
  const headers = { "edgebandit-console": "1", ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal("the service cannot be reached; check your connection", UNREACHABLE);
  });
  if (response.status === 401) news.dispatchEvent(new Event("signed-out"));
  if (!response.ok) throw await refusalOf(response);
  return response.json().catch(() => undefined);
}

export const service: Service = { json: (method, path, body) => call(method, path, body) };

/** Has everything on screen read again once `work` is done. */
export async function changing<Result>(work: Promise<Result>): Promise<Result> {
  const result = await work;
  news.dispatchEvent(new Event("changed"));
  return result;
}

export function change<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  return changing(call(method, path, body));
}

/** A scenario's entry in a list of all of them. */
export type Listed<Answer> = { readonly name: string } & (
  | (Answer & { unavailable?: undefined })
  | { unavailable: true }
);
