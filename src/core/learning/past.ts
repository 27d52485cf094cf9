import { type Catalogue, type Entry, NO_ROW } from "../catalogue.ts";
import { copyOf, newBuffer, type Vector, type VectorBuffer } from "../features/vector.ts";
import { grown } from "../maths.ts";
import type { Past, Reassigned } from "../models/model.ts";
import { Placed } from "./placed.ts";

/** The past keeps at most this many examples, and this many entries of their vectors. */
const EXAMPLES = 16_000;
const ENTRIES = 320_000;

/** An example's numbers. CONTEXT and FEATURES are the lengths of its two vectors. */
const [ROW, SINCE, PROBABILITY, WEIGHT, REWARD, CONTEXT, FEATURES, SLOT, EFFECT] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const NUMBERS = 9;
const STRANGER: Entry = { arm: { id: "" }, row: NO_ROW, since: 0 };

export interface PackedPast {
  readonly numbers: Float32Array;
  /** Every example's context and then its arm's features, end to end. */
  readonly columns: Uint16Array;
  readonly values: Float32Array;
}

function roomFor(length: number, most: number): number {
  return Math.max(length, Math.min(2 * length, most));
}

/**
 * The latest examples, for models that go over them again and for those that start late. They are kept as they are
 * stored, in three arrays: as objects they would cost more to collect, save and load than to learn from.
 */
export class PastExamples implements Past {
  length: number;
  #numbers: Float32Array;
  #columns: Uint16Array;
  #values: Float32Array;
  /** Where each example's entries start, and where the last one's end. */
  #starts: Int32Array;
  #catalogue: Catalogue;
  /** Its numbers start as fractions, so that the engine gives all examples one layout from the first. */
  readonly #peeked = {
    context: newBuffer(),
    arm: STRANGER,
    armFeatures: newBuffer(),
    eligible: (): readonly Entry[] => this.#rivals(this.#peeked.arm),
    probability: 0.5,
    slot: 0.5,
    effect: 0.5,
    weight: 0.5,
    reward: 0.5,
  };

  constructor(catalogue: Catalogue, packed?: PackedPast) {
    this.#numbers = packed?.numbers ?? new Float32Array(0);
    this.#columns = packed?.columns ?? new Uint16Array(0);
    this.#values = packed?.values ?? new Float32Array(0);
    this.length = this.#numbers.length / NUMBERS;
    this.#starts = new Int32Array(this.length + 1);
    this.#catalogue = catalogue;
    this.setCatalogue(catalogue);
  }

  /** The catalogue's own entry for an arm: a blank one if it has no row, and none if it has been removed. */
  current(row: number, since: number): Entry | undefined {
    if (row === NO_ROW) return STRANGER;
    const entry = this.#catalogue.inRow(row);
    return entry?.since === since ? entry : undefined;
  }

  peek(index: number): Placed {
    const numbers = this.#numbers;
    const example = this.#peeked;
    const at = NUMBERS * index;
    const middle = this.#starts[index] + numbers[at + CONTEXT];
    this.#read(example.context, this.#starts[index], middle);
    this.#read(example.armFeatures, middle, this.#starts[index + 1]);
    example.arm = this.current(numbers[at + ROW] | 0, numbers[at + SINCE] | 0) as Entry;
    example.probability = numbers[at + PROBABILITY];
    example.slot = numbers[at + SLOT];
    example.effect = numbers[at + EFFECT];
    example.weight = numbers[at + WEIGHT];
    example.reward = numbers[at + REWARD];
    return example;
  }

  slice(from = 0, to = this.length): Placed[] {
    const examples: Placed[] = [];
    for (let index = from; index < to; index++) {
      const { context, arm, armFeatures, probability, slot, effect, weight, reward } = this.peek(index);
      const eligible = (): readonly Entry[] => this.#rivals(arm);
      examples.push(
        new Placed(copyOf(context), arm, copyOf(armFeatures), eligible, probability, slot, effect, weight, reward),
      );
    }
    return examples;
  }

  /** The sums of weights and of rewards, by row. */
  totals(): { counts: Float64Array; sums: Float64Array } {
    const numbers = this.#numbers;
    const [counts, sums] = [new Float64Array(this.#catalogue.rows), new Float64Array(this.#catalogue.rows)];
    for (let at = 0; at < NUMBERS * this.length; at += NUMBERS) {
      const row = numbers[at + ROW];
      if (row === NO_ROW) continue;
      counts[row] += numbers[at + WEIGHT];
      sums[row] += numbers[at + REWARD];
    }
    return { counts, sums };
  }

  add(examples: readonly Placed[]): void {
    let end = this.#starts[this.length];
    for (let i = 0; i < examples.length; i++)
      end += examples[i].context.columns.length + examples[i].armFeatures.columns.length;
    const length = this.length + examples.length;
    if (end > this.#columns.length) {
      this.#columns = grown(this.#columns, roomFor(end, ENTRIES));
      this.#values = grown(this.#values, this.#columns.length);
    }
    if (length >= this.#starts.length) {
      this.#starts = grown(this.#starts, roomFor(length, EXAMPLES) + 1);
      this.#numbers = grown(this.#numbers, NUMBERS * this.#starts.length);
    }
    for (let i = 0; i < examples.length; i++) this.set(this.length++, examples[i]);
    if (this.length > EXAMPLES || end > ENTRIES) this.#dropOldest();
  }

  /** Restates an example. Its vectors must keep their lengths. */
  set(index: number, { arm, context, armFeatures, probability, weight, reward, slot, effect }: Placed): void {
    const numbers = this.#numbers;
    const at = NUMBERS * index;
    numbers[at + ROW] = arm.row;
    numbers[at + SINCE] = arm.since;
    numbers[at + PROBABILITY] = probability;
    numbers[at + WEIGHT] = weight;
    numbers[at + REWARD] = reward;
    numbers[at + CONTEXT] = context.columns.length;
    numbers[at + FEATURES] = armFeatures.columns.length;
    numbers[at + SLOT] = slot;
    numbers[at + EFFECT] = effect;
    this.#starts[index + 1] = this.#write(armFeatures, this.#write(context, this.#starts[index]));
  }

  /** Drops the examples of arms that are gone. */
  setCatalogue(catalogue: Catalogue): void {
    this.#catalogue = catalogue;
    this.#compact(new Set(), new Set());
  }

  forget({ contextColumns, armColumns }: Reassigned): void {
    if (contextColumns.length + armColumns.length > 0) this.#compact(new Set(contextColumns), new Set(armColumns));
  }

  /** Valid until the past next changes. */
  pack(): PackedPast {
    const end = this.#starts[this.length];
    return {
      numbers: this.#numbers.subarray(0, NUMBERS * this.length),
      columns: this.#columns.subarray(0, end),
      values: this.#values.subarray(0, end),
    };
  }

  #read({ columns, values }: VectorBuffer, from: number, to: number): void {
    if (columns.length > to - from) columns.length = values.length = to - from;
    for (let at = from; at < to; at++) {
      columns[at - from] = this.#columns[at];
      values[at - from] = this.#values[at];
    }
  }

  #write({ columns, values }: Vector, from: number): number {
    for (let i = 0; i < columns.length; i++) {
      this.#columns[from + i] = columns[i];
      this.#values[from + i] = values[i];
    }
    return from + columns.length;
  }

  /** Drops a sixteenth at a time, which keeps the copying cheap. */
  #dropOldest(): void {
    const starts = this.#starts;
    const end = starts[this.length];
    let dropped = Math.max(0, this.length - (EXAMPLES * 15) / 16);
    while (end - starts[dropped] > (ENTRIES * 15) / 16) dropped++;
    const from = starts[dropped];
    this.#numbers.copyWithin(0, NUMBERS * dropped, NUMBERS * this.length);
    this.#columns.copyWithin(0, from, end);
    this.#values.copyWithin(0, from, end);
    this.length -= dropped;
    for (let i = 0; i <= this.length; i++) starts[i] = starts[i + dropped] - from;
  }

  /** Closes the gaps left by these columns of contexts and of arms' features, and by the arms that are gone. */
  #compact(ofContexts: ReadonlySet<number>, ofArms: ReadonlySet<number>): void {
    const [numbers, columns, values] = [this.#numbers, this.#columns, this.#values];
    let [kept, read, written] = [0, 0, 0];
    const keep = (length: number, dropped: ReadonlySet<number>): number => {
      const from = written;
      for (const end = read + length; read < end; read++) {
        if (dropped.size > 0 && dropped.has(columns[read])) continue;
        columns[written] = columns[read];
        values[written++] = values[read];
      }
      return written - from;
    };
    for (let at = 0; at < NUMBERS * this.length; at += NUMBERS) {
      if (this.current(numbers[at + ROW], numbers[at + SINCE])) {
        numbers[at + CONTEXT] = keep(numbers[at + CONTEXT], ofContexts);
        numbers[at + FEATURES] = keep(numbers[at + FEATURES], ofArms);
        if (NUMBERS * kept < at) numbers.copyWithin(NUMBERS * kept, at, at + NUMBERS);
        this.#starts[++kept] = written;
      } else read += numbers[at + CONTEXT] + numbers[at + FEATURES];
    }
    this.length = kept;
  }

  #rivals(entry: Entry): readonly Entry[] {
    const { item } = entry.arm;
    if (entry.row === NO_ROW) return [entry];
    return item === undefined ? this.#catalogue.entries : (this.#catalogue.items.get(item) ?? [entry]);
  }
}
