import { toBytes } from "../core/utf8.ts";
import { PRIVATE_HEADERS } from "../edge/http.ts";
import { armStats, type CompactStats } from "../ledger/stats.ts";

const ARMS_AT_ONCE = 1_000;

/** Written as it is read: with named events, a large catalogue's stats would fill much of an isolate. */
export function statsResponse({ arms, ...rest }: CompactStats): Response {
  let from = 0;
  const body = new ReadableStream<Uint8Array>({
    pull(controller) {
      const opening = from === 0 ? `${JSON.stringify(rest).slice(0, -1)},"arms":[` : ",";
      const part = JSON.stringify(armStats(arms, from, from + ARMS_AT_ONCE)).slice(1, -1);
      from += ARMS_AT_ONCE;
      const isLast = from >= arms.ids.length;
      controller.enqueue(toBytes(opening + part + (isLast ? "]}" : "")));
      if (isLast) controller.close();
    },
  });
  return new Response(body, { headers: PRIVATE_HEADERS });
}
