/** What takes an owner more than one plain call. */
import { isRefusal, query, type Service, scenarioPath } from "./service.ts";

type OnProgress = (done: number) => void;

export async function scenarioExists(service: Service, name: string): Promise<boolean> {
  try {
    // The scenario itself may list 50,000 arms; its keys are few.
    await service.json("GET", scenarioPath(name, "/keys"));
    return true;
  } catch (error) {
    if (isRefusal(error, 404)) return false;
    throw error;
  }
}

/** Gives the number of records that went from the log and its archive. */
export async function eraseVisitor(
  service: Service,
  name: string,
  userId: string,
  onProgress?: OnProgress,
): Promise<number> {
  const path = scenarioPath(name, "/log/erase");
  let erased = 0;
  let after: string | undefined;
  do {
    const step = await service.json<{ erased: number; next?: string }>("POST", path, { userId, after });
    erased += step.erased;
    after = step.next;
    onProgress?.(erased);
  } while (after !== undefined);
  return erased;
}

export interface Drained {
  readonly removed: number;
  readonly remaining: number;
}

const DRAINS = { replay: ["POST", "/v1/dead-letters/replay"], delete: ["DELETE", "/v1/dead-letters"] };

/** Replays or deletes one scenario's dead letters, or all of them. */
export async function drainDeadLetters(
  service: Service,
  how: keyof typeof DRAINS,
  scenario: string | undefined,
  onProgress?: OnProgress,
): Promise<Drained> {
  const [method, path] = DRAINS[how];
  let removed = 0;
  let step: (Drained & { next: string | null }) | undefined;
  do {
    step = await service.json<NonNullable<typeof step>>(method, path + query({ scenario, after: step?.next }));
    removed += step.removed;
    onProgress?.(removed);
  } while (step.next);
  return { removed, remaining: step.remaining };
}
