import { InputError } from "../core/input.ts";
import type { Scenario } from "../core/settings.ts";
import { type Clock, type Env, within } from "../platform.ts";
import type { Identity } from "./head.ts";
import { Ledger } from "./ledger.ts";
import type { Store } from "./store.ts";

/** What a keeper needs of its Durable Object, so that a simulation can stand in for one. */
export interface Surroundings extends Pick<Clock, "now" | "sleep"> {
  readonly store: Store;
  readonly env: Env;
  readonly alarms: {
    getAlarm(): Promise<number | null>;
    setAlarm(time: number): Promise<void>;
    deleteAll(): Promise<void>;
  };
  /** Unguessable text. */
  secret(): string;
}

/** Something that a scenario does by itself when its time comes. */
export interface Duty {
  /** Infinity if there is nothing to do. Asked after every change, so it must be cheap. */
  next(ledger: Ledger, now: number): number;
  run(keeper: Keeper, now: number): void | Promise<void>;
}

const RETRY_MS = 10_000;
/** An object runs one alarm at a time, so a duty that hangs would stop all the others. */
const DUTY_MS = 60_000;

/** Holds one scenario's ledger in memory, and wakes for its duties. */
export class Keeper {
  readonly surroundings: Surroundings;
  readonly #duties: readonly Duty[];
  /** A duty that has failed rests until this time, while the others go on. */
  readonly #resting = new Map<Duty, number>();
  #ledger: Ledger | undefined;
  /** True at first, so that any call restores an alarm that the platform has given up on. */
  #changed = true;

  constructor(surroundings: Surroundings, duties: readonly Duty[]) {
    this.surroundings = surroundings;
    this.#duties = duties;
  }

  get exists(): boolean {
    this.#ledger ??= Ledger.open(this.surroundings.store);
    return this.#ledger !== undefined;
  }

  /** For reading. After an await, get it again: other events may have replaced it. */
  get ledger(): Ledger {
    if (!this.exists || !this.#ledger)
      throw new InputError("this scenario does not exist; create it with PUT", "not_found");
    return this.#ledger;
  }

  /** Makes a change in one transaction. */
  write<Result>(change: (ledger: Ledger) => Result): Result {
    const { ledger } = this;
    this.#changed = true;
    try {
      return ledger.transact(() => change(ledger));
    } catch (error) {
      this.forget();
      throw error;
    }
  }

  /** Drops what is in memory, so that it is read from the store again. */
  forget(): void {
    this.#ledger = undefined;
    this.#changed = true;
  }

  /** One that no event in flight has. */
  newEpoch(): number {
    return Number.parseInt(this.surroundings.secret().slice(0, 10), 16);
  }

  /** Starts the scenario from nothing, under a new epoch. */
  start(
    identity: Pick<Identity, "name" | "keys"> & Partial<Pick<Identity, "salt" | "formerEpoch">>,
    scenario: Scenario,
  ): void {
    const { store, now, secret } = this.surroundings;
    this.forget();
    const fresh = { epoch: this.newEpoch(), salt: secret(), created: now(), ...identity };
    store.transaction(() => {
      store.clear();
      Ledger.create(store, fresh, scenario);
    });
  }

  async erase(): Promise<void> {
    this.forget();
    this.surroundings.store.clear();
    await this.surroundings.alarms.deleteAll();
  }

  /** Runs the duties that are due. Their failures are caught, because the platform gives up on an alarm after six. */
  async wake(): Promise<void> {
    // The alarm is spent. If setting the next one fails, any call must try again.
    this.#changed = true;
    for (const duty of this.#duties) {
      const now = this.surroundings.now();
      try {
        const running = this.exists && this.#timeOf(duty, now) <= now && duty.run(this, now);
        if (running) await within(this.surroundings, DUTY_MS, running);
      } catch (error) {
        console.error("A scenario's background work failed, and will be tried again.", error);
        this.#resting.set(duty, this.surroundings.now() + RETRY_MS);
      }
    }
    await this.#arm(null);
  }

  /** Brings the alarm forward if a change calls for it. Setting it is billed as a row, so it is otherwise left alone. */
  async rearm(): Promise<void> {
    if (this.#changed) await this.#arm(await this.surroundings.alarms.getAlarm());
  }

  async #arm(armed: number | null): Promise<void> {
    const now = this.surroundings.now();
    let time = now + RETRY_MS;
    try {
      time = this.exists ? Math.min(...this.#duties.map((duty) => this.#timeOf(duty, now))) : Infinity;
    } catch (error) {
      console.error("A scenario could not plan its background work, and will try again.", error);
    }
    time = Math.max(time, now + 1);
    if (time < (armed ?? Infinity)) await this.surroundings.alarms.setAlarm(time);
    this.#changed = false;
  }

  #timeOf(duty: Duty, now: number): number {
    return Math.max(duty.next(this.ledger, now), this.#resting.get(duty) ?? 0);
  }
}
