import { query, Refusal, scenarioPath, UNREACHABLE } from "../remote/service.ts";
import type { Connection } from "./connection.ts";

/** The bodies of a route that answers in pages. `path` ends with its query, if it has one. */
export async function* pagesOf(service: Connection, path: string): AsyncGenerator<Uint8Array> {
  for (let after: string | null = ""; after !== null; ) {
    const response = await service.request(
      "GET",
      after ? `${path}${path.includes("?") ? "&" : "?"}after=${after}` : path,
    );
    const body = await response.arrayBuffer().catch(() => {
      throw new Refusal(`the connection to ${service.origin} broke; try again`, UNREACHABLE);
    });
    yield new Uint8Array(body);
    after = response.headers.get("edgebandit-next");
  }
}

export interface LogRange {
  readonly from?: string;
  readonly to?: string;
  readonly format?: string;
  readonly open?: boolean;
}

/** A scenario's log. Each page holds whole lines. */
export function logPages(
  service: Connection,
  name: string,
  { from, to, format, open }: LogRange,
): AsyncGenerator<Uint8Array> {
  return pagesOf(service, scenarioPath(name, `/log${query({ from, to, format, open, paged: true })}`));
}
