import { InputError } from "../core/input.ts";

/** A running service, as the command, the simulator and the console call it. Any answer but success is a Refusal. */
export interface Service {
  /** With `asVisitor`, the call goes without the owner's key. */
  json<Answer>(method: string, path: string, body?: unknown, options?: { asVisitor?: boolean }): Promise<Answer>;
}

/** The status of a Refusal when no answer came. */
export const UNREACHABLE = 0;

export class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export async function refusalOf(response: Response): Promise<Refusal> {
  const body = (await response.json().catch(() => undefined)) as { error?: { message?: string } } | undefined;
  const unexplained = `the answer from ${response.url} was ${response.status}, with no reason from edgebandit`;
  return new Refusal(String(body?.error?.message ?? unexplained), response.status);
}

export function isRefusal(error: unknown, status: number): boolean {
  return error instanceof Refusal && error.status === status;
}

/** A name as one part of a path. Dots alone would be read as a step up or down it. */
export function segment(name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new InputError(`"${name}" cannot be a name or an id`);
  return encodeURIComponent(name);
}

export function scenarioPath(name: string, rest = ""): string {
  return `/v1/scenarios/${segment(name)}${rest}`;
}

/** A query string of the values that are set, with its question mark. */
export function query(values: Record<string, string | number | boolean | null | undefined>): string {
  const set = Object.entries(values).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return set.length > 0 ? `?${new URLSearchParams(set)}` : "";
}
