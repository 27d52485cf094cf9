import type { RouteContext } from "../edge/http.ts";
import { cursorOf, type DeadLetter } from "../registry/dead-letters.ts";
import { registryObject, scenarioObject } from "../scenario/api.ts";
import { scenarioOfMessage } from "../wire/message.ts";
import type { Admin } from "./admin.ts";

const PAGE = 100;
/** One request handles this many, which keeps it within its allowance of subrequests. */
const PER_REQUEST = 400;

interface Drained {
  readonly removed: number;
  readonly remaining: number;
  /** Given as `after`, it goes on past the letters that were not taken. */
  readonly next: string | null;
}

/** Offers letters to `take`, deletes those that it took, and says how many are left. */
async function drain(c: RouteContext, take: (letter: DeadLetter) => Promise<boolean>): Promise<Drained> {
  const registry = registryObject(c.env);
  const scenario = c.req.query("scenario");
  let after = c.req.query("after");
  let removed = 0;
  for (let seen = 0; seen < PER_REQUEST; seen += PAGE) {
    const letters = await registry.deadLetters(scenario, PAGE, after);
    const taken = [];
    for (const letter of letters) if (await take(letter)) taken.push(cursorOf(letter));
    await registry.dropDeadLetters(taken);
    removed += taken.length;
    after = letters.length === PAGE ? cursorOf(letters[PAGE - 1]) : undefined;
    if (after === undefined) break;
  }
  return { removed, remaining: await registry.countDeadLetters(scenario), next: after ?? null };
}

/** Straight to its object, so that a letter which still fails stays where it can be seen. */
async function replay({ env }: RouteContext, { body }: DeadLetter): Promise<boolean> {
  // This version may read what the one that gave up on it could not.
  const scenario = scenarioOfMessage(body);
  if (!scenario) return false;
  try {
    await scenarioObject(env, scenario).ingest([body]);
    return true;
  } catch (error) {
    console.error(`A dead letter of ${scenario} failed again.`, error);
    return false;
  }
}

export function addDeadLetterRoutes(admin: Admin): void {
  admin.route("GET", "/v1/dead-letters", async (c) => {
    const registry = registryObject(c.env);
    const scenario = c.req.query("scenario");
    const letters = await registry.deadLetters(scenario, PAGE);
    return {
      count: await registry.countDeadLetters(scenario),
      letters: letters.map(({ id, scenario, time, body }) => ({
        id,
        scenario: scenario || null,
        time: new Date(time).toISOString(),
        bytes: body.length,
      })),
    };
  });

  admin.route("POST", "/v1/dead-letters/replay", (c) => drain(c, (letter) => replay(c, letter)));
  admin.route("DELETE", "/v1/dead-letters", (c) => drain(c, async () => true));
}
