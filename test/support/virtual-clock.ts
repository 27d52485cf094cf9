import { setImmediate } from "node:timers/promises";
import { Random } from "../../src/core/random.ts";

export const START = Date.parse("2027-03-01T00:00:00Z");

/** Time that passes only when told to, with seeded entropy. */
export class VirtualClock {
  time = START;
  random;
  #timers = [];

  constructor(seed = 1) {
    this.random = new Random(seed);
  }

  now = () => this.time;
  sleep = (milliseconds, unless?) =>
    new Promise((resolve) => {
      this.at(this.time + milliseconds, resolve);
      const clear = () => {
        const at = this.#timers.findLastIndex(({ action }) => action === resolve);
        if (at >= 0) this.#timers.splice(at, 1);
      };
      unless?.then(clear, clear);
    });
  entropy = () => Int32Array.from({ length: 4 }, () => this.random.bits());
  secret = () => Array.from({ length: 6 }, () => this.random.bits().toString(16).padStart(8, "0")).join("");

  /** Time stands still until a `blocking` action is done, for those that talk to a real server. */
  at(time, action, blocking = false) {
    const after = this.#timers.findLastIndex((timer) => timer.time <= time);
    this.#timers.splice(after + 1, 0, { time, action, blocking });
  }

  /** Runs every timer up to then, letting what each one started finish before the next. */
  async advance(milliseconds) {
    const until = this.time + milliseconds;
    await setImmediate();
    while (this.#timers[0]?.time <= until) {
      const { time, action, blocking } = this.#timers.shift();
      this.time = Math.max(this.time, time);
      const done = action();
      if (blocking) await done;
      await setImmediate();
    }
    this.time = until;
  }
}
