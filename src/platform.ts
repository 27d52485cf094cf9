/** What an object returns from an operation. */
export interface Answer {
  readonly value?: unknown;
  readonly refusal?: { readonly code: string; readonly message: string };
}

export interface Callee {
  call(name: string, args: unknown[]): Promise<Answer>;
}

interface Namespace {
  getByName(name: string): Callee;
}

interface RateLimit {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

/** The part of an R2 bucket that the archive uses. */
export interface Bucket {
  list(options: { prefix: string; startAfter?: string; limit: number }): Promise<{
    objects: { key: string }[];
    truncated: boolean;
  }>;
  get(key: string): Promise<{ etag: string; customMetadata?: Record<string, string>; text(): Promise<string> } | null>;
  /** Gives `null` if `onlyIf` does not hold. */
  put(
    key: string,
    text: string,
    options: { customMetadata?: Record<string, string>; onlyIf?: { etagMatches: string } },
  ): Promise<unknown>;
}

/** The bindings of wrangler.toml, and the secrets. */
export interface Env {
  readonly SCENARIOS: Namespace;
  readonly REGISTRY: Namespace;
  readonly EVENTS: { send(body: Uint8Array, options: { contentType: "bytes" }): Promise<unknown> };
  readonly ADDRESS_RATE?: RateLimit;
  readonly KEY_RATE?: RateLimit;
  readonly ARCHIVE?: Bucket;
  /** Set by `edgebandit dev` alone. It lets the demo pages create their two scenarios. */
  readonly DEMO?: string;
  readonly ADMIN_KEY?: string;
  readonly SIGNING_KEY?: string;
  /** Still accepted on tokens after a rotation. */
  readonly PREVIOUS_SIGNING_KEY?: string;
}

/** The part of a request's context that lets work outlive its response. */
export interface Background {
  waitUntil(work: Promise<unknown>): void;
}

/** Time and chance, so that a simulation can supply its own. */
export interface Clock {
  now(): number;
  /** Once `unless` has settled it need never end. */
  sleep(milliseconds: number, unless?: Promise<unknown>): Promise<void>;
  /** Four unguessable 32-bit words. */
  entropy(): Int32Array;
}

export const REAL_CLOCK: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, unless) =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      const clear = (): void => clearTimeout(timer);
      unless?.then(clear, clear);
    }),
  entropy: () => crypto.getRandomValues(new Int32Array(4)),
};

/** Fails if `work` has not finished in time, though it may still finish. The timer is cleared, or it would keep an object awake. */
export function within<Result>(
  clock: Pick<Clock, "sleep">,
  milliseconds: number,
  work: Promise<Result>,
): Promise<Result> {
  const expiry = clock.sleep(milliseconds, work).then(() => {
    throw new Error(`No answer came within ${milliseconds} ms.`);
  });
  return Promise.race([work, expiry]);
}

const SEND_MS = 10_000;

/** Puts a message on the queue. Sending detaches a buffer, so it gets a copy. */
export async function post({ EVENTS }: Env, message: Uint8Array, clock: Pick<Clock, "sleep">): Promise<void> {
  await within(clock, SEND_MS, EVENTS.send(message.slice(), { contentType: "bytes" }));
}
