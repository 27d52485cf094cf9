import { DurableObject } from "cloudflare:workers";
import { Keeper } from "../ledger/keeper.ts";
import { type Answer, type Env, REAL_CLOCK } from "../platform.ts";
import { randomSecret } from "../wire/secrets.ts";
import { REGISTRY_OPERATIONS, SCENARIO_OPERATIONS } from "./api.ts";
import { answer } from "./calls.ts";
import { DUTIES } from "./duties.ts";
import { SqlStore } from "./sql-store.ts";

/** One scenario, and the only writer of its state. */
export class ScenarioObject extends DurableObject<Env> {
  readonly #keeper = new Keeper(
    {
      store: new SqlStore(this.ctx.storage),
      env: this.env,
      alarms: this.ctx.storage,
      now: REAL_CLOCK.now,
      sleep: REAL_CLOCK.sleep,
      secret: randomSecret,
    },
    DUTIES,
  );

  async call(name: string, args: unknown[]): Promise<Answer> {
    const result = await answer(SCENARIO_OPERATIONS, this.#keeper, name, args);
    await this.#keeper.rearm();
    return result;
  }

  override alarm(): Promise<void> {
    return this.#keeper.wake();
  }
}

/** What belongs to the whole service rather than to one scenario. */
export class RegistryObject extends DurableObject<Env> {
  readonly #store = new SqlStore(this.ctx.storage);

  call(name: string, args: unknown[]): Promise<Answer> {
    return answer(REGISTRY_OPERATIONS, this.#store, name, args);
  }
}
