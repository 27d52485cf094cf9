import type { Features, Json } from "../core/json.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { Field, type FieldReport, Level, SEATS } from "./field.ts";
import { Moments } from "./ratio.ts";

const MOST_FIELDS = 200;

/**
 * Predicts a reward from its arm and context, for the doubly robust estimate, and finds which fields matter.
 * It is a table of means for each field, blended by how well each has predicted. That is crude, but it takes a
 * microsecond, and a poor prediction costs the estimate only precision as long as it is made before the reward is seen.
 */
export class RewardModel {
  readonly #seats = new Map<string, number>();
  readonly #ids: string[] = [];
  readonly #fields = new Map<string, Field>();
  readonly #everyone = new Level();
  readonly #rewards = new Moments();
  readonly #excess = new Moments();
  readonly #jolts = new Moments();
  readonly #armMeans = new Float64Array(SEATS);
  readonly #overall = new Float64Array(SEATS);
  /** The current context: its fields and their levels. */
  #context: Features | undefined;
  #present: Field[] = [];
  #levels: Level[] = [];

  setContext(context: Features | undefined): void {
    if (context === this.#context) return;
    this.#context = context;
    this.#present = [];
    this.#levels = [];
    for (const name in context) this.#place(name, context[name]);
  }

  predict(arm: string): number {
    const seat = this.#seats.get(arm) ?? SEATS - 1;
    const mean = this.#armMeans[seat];
    let prediction = mean;
    for (let i = 0; i < this.#levels.length; i++) {
      prediction += this.#present[i].trust * (this.#levels[i].mean(seat, mean) - mean);
    }
    return prediction;
  }

  learn({ context, arm, reward, probability, eligible }: LoggedEvent): void {
    this.setContext(context);
    if (!this.#seats.has(arm) && this.#ids.length < SEATS - 1) this.#seats.set(arm, this.#ids.push(arm) - 1);
    const seat = this.#seats.get(arm) ?? SEATS - 1;
    const seats = this.#ids.length;
    const mean = this.#armMeans[seat];
    const error = reward - this.predict(arm);
    const favourite = this.#everyone.leader;
    const offered = (other: number): boolean =>
      other >= 0 && (eligible?.some(({ id }) => id === this.#ids[other]) ?? true);
    const advantage = (reward - this.#rewards.mean) / probability;

    for (let i = 0; i < this.#levels.length; i++) {
      const [field, level] = [this.#present[i], this.#levels[i]];
      if (level.leader !== favourite && offered(level.leader) && offered(favourite)) {
        field.gain.add(advantage * (Number(seat === level.leader) - Number(seat === favourite)), 1);
      }
      // A Newton step on the squared error, one field at a time.
      const suggestion = level.mean(seat, mean) - mean;
      field.suggested += suggestion ** 2;
      if (field.suggested > 0)
        field.trust = Math.max(0, Math.min(1, field.trust + (error * suggestion) / field.suggested));
      level.add(seat, reward, reward - mean, this.#armMeans, seats);
    }
    this.#excess.add(reward - mean);
    this.#rewards.add(reward);
    if (advantage ** 2 > 0) this.#jolts.add(Math.abs(advantage), advantage ** 2);
    this.#everyone.add(seat, reward, 0, this.#overall.fill(this.#rewards.mean, 0, seats), seats);
    this.#armMeans[seat] = this.#everyone.mean(seat, this.#rewards.mean);
    // An arm that has no seat yet starts from the overall mean.
    if (seats < SEATS - 1) this.#armMeans[seats] = this.#armMeans[SEATS - 1] = this.#rewards.mean;
  }

  /** Those that change the best arm come first. */
  fields(): FieldReport[] {
    const worth = ({ changesBestArm, gain }: FieldReport): number => (changesBestArm ? gain : 0);
    return [...this.#fields.values()]
      .map((field) => field.report(this.#excess, this.#jolts.mean))
      .sort((a, b) => worth(b) - worth(a) || b.explains - a.explains || (a.field < b.field ? -1 : 1));
  }

  #place(name: string, value: Json): void {
    if (value === null || value === undefined) return;
    if (typeof value === "object" && !Array.isArray(value)) {
      for (const [inner, part] of Object.entries(value)) this.#place(`${name}.${inner}`, part);
      return;
    }
    let field = this.#fields.get(name);
    if (!field) {
      if (this.#fields.size === MOST_FIELDS) return;
      field = new Field(name);
      this.#fields.set(name, field);
    }
    this.#present.push(field);
    this.#levels.push(field.levelOf(typeof value === "object" ? JSON.stringify(value) : value));
  }
}
