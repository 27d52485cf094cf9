import type { Features } from "../json.ts";
import { grown } from "../maths.ts";
import { type Column, Encoder, type Term, type Witness } from "./encoder.ts";
import { fitScale, stillFits } from "./scaling.ts";
import type { Vector } from "./vector.ts";

/** A number's latest values. */
interface Sample {
  values: number[];
  /** Whether its scale rests on enough values to be kept. */
  settled: boolean;
}

/** A term with no column yet. */
interface Applicant {
  readonly term: Term;
  readonly values: number[];
  sightings: number;
  count: number;
}

export interface DictionaryState {
  readonly capacity: number;
  /** The sightings that earn a term a free column. */
  readonly sightings: number;
  columns: Column[];
  /** How often each column has come lately. */
  counts: Float64Array;
  /** One for each column that is a number. */
  samples: (Sample | null)[];
  applicants: Applicant[];
  sinceHalving: number;
}

/** Group numbers are below this. Fields beyond it share the last. */
export const GROUPS = 128;
/** Further terms of one context count for less and less, so that a few huge ones cannot push others out. */
const FULL_TERMS = 48;
const APPLICANTS = 4096;
const SAMPLE = 256;
const SETTLED_SAMPLE = 64;
const HALF_LIFE = 20_000;

export function newDictionary(capacity: number, sightings: number): DictionaryState {
  return {
    capacity,
    sightings,
    columns: [],
    counts: new Float64Array(0),
    samples: [],
    applicants: [],
    sinceHalving: 0,
  };
}

function keyOf({ path, kind, text }: Term): string {
  return `${path}:${kind}:${text}`;
}

/**
 * Decides which terms have columns. A term must recur to get one, and once they are all taken it must be
 * clearly more common than the rarest holder, so ids and other junk cannot keep real features out.
 */
export class Dictionary implements Witness {
  readonly #state: DictionaryState;
  #applicants: Map<string, Applicant>;
  #encoder: Encoder;
  /** The applicants of the current batch that have recurred enough. */
  readonly #ready = new Set<Applicant>();
  /** The terms met so far in the current context. */
  #terms = 0;

  constructor(state: DictionaryState) {
    this.#state = state;
    this.#applicants = new Map(state.applicants.map((applicant) => [keyOf(applicant.term), applicant]));
    this.#encoder = new Encoder(state.columns);
  }

  get columns(): readonly Column[] {
    return this.#state.columns;
  }

  /** How often a column has come lately. */
  count(column: number): number {
    return this.#state.counts[column];
  }

  encode(features: Features | undefined): Vector {
    return this.#encoder.encode(features);
  }

  /** The same in a buffer that the next call reuses. */
  peek(features: Features | undefined): Vector {
    return this.#encoder.peek(features);
  }

  /** Learns from `batch` and encodes it. `reassigned` columns now stand for something else. */
  learn(batch: readonly (Features | undefined)[]): { vectors: Vector[]; reassigned: number[]; changed: boolean } {
    const state = this.#state;
    const vectors: Vector[] = [];
    for (let i = 0; i < batch.length; i++) {
      this.#terms = 0;
      vectors.push(this.#encoder.encode(batch[i], this));
    }
    const reassigned: number[] = [];
    const admitted = this.#admit(reassigned);
    const rescaled = this.#rescale();
    state.sinceHalving += batch.length;
    if (state.sinceHalving >= HALF_LIFE) {
      state.sinceHalving = 0;
      state.counts = state.counts.map((count) => count / 2);
      for (const applicant of this.#applicants.values()) applicant.count /= 2;
    }
    if (admitted) this.#encoder = new Encoder(state.columns);
    const changed = admitted || rescaled;
    for (let i = 0; changed && i < batch.length; i++) vectors[i] = this.encode(batch[i]);
    return { vectors, reassigned, changed };
  }

  known(column: number, raw: number): void {
    this.#state.counts[column] += this.#worth();
    const sample = this.#state.samples[column];
    if (sample && sample.values.length < SAMPLE) sample.values.push(raw);
  }

  unknown(term: Term, raw: number): void {
    const key = keyOf(term);
    let applicant = this.#applicants.get(key);
    if (!applicant) {
      if (this.#applicants.size >= APPLICANTS) this.#dropRarerApplicants();
      applicant = { term, values: [], sightings: 0, count: 0 };
      this.#applicants.set(key, applicant);
    }
    applicant.count += this.#worth();
    if (term.kind === "number" && applicant.values.length < SAMPLE) applicant.values.push(raw);
    if (++applicant.sightings >= this.#state.sightings) this.#ready.add(applicant);
  }

  save(): DictionaryState {
    return { ...this.#state, applicants: [...this.#applicants.values()] };
  }

  publish(): DictionaryState {
    return { ...this.#state, counts: new Float64Array(0), samples: [], applicants: [] };
  }

  /** What the next term of the current context counts for. */
  #worth(): number {
    return ++this.#terms > FULL_TERMS ? FULL_TERMS / this.#terms : 1;
  }

  #dropRarerApplicants(): void {
    const commonest = [...this.#applicants].sort(([, a], [, b]) => b.count - a.count);
    this.#applicants = new Map(commonest.slice(0, APPLICANTS / 4));
  }

  #admit(reassigned: number[]): boolean {
    const state = this.#state;
    const { columns, samples, capacity } = state;
    state.counts = grown(state.counts, Math.min(capacity, columns.length + this.#ready.size));
    const { counts } = state;
    const ready = [...this.#ready].sort((a, b) => b.count - a.count);
    this.#ready.clear();
    let rarestLast: number[] | undefined;
    let admitted = false;
    for (const { term, count, values } of ready) {
      let column = columns.length;
      if (column === capacity) {
        rarestLast ??= [...columns.keys()].sort((a, b) => counts[b] - counts[a]);
        column = rarestLast.pop() ?? -1;
        if (column < 0 || count < 2 * counts[column] + 2) break;
      }
      if (!this.#applicants.delete(keyOf(term))) continue;
      if (column < columns.length) reassigned.push(column);
      const { path, kind, text } = term;
      columns[column] = { path, kind, text, group: this.#groupOf(term), scale: undefined };
      counts[column] = count;
      samples[column] = kind === "number" ? { values, settled: false } : null;
      admitted = true;
    }
    return admitted;
  }

  #groupOf({ path, kind }: Term): number {
    const { columns } = this.#state;
    const sibling = columns.find((column) => column.path === path && column.kind === kind);
    if (sibling) return sibling.group;
    const taken = new Set(columns.map(({ group }) => group));
    let group = 0;
    while (group < GROUPS - 1 && taken.has(group)) group++;
    return group;
  }

  #rescale(): boolean {
    let changed = false;
    this.#state.samples.forEach((sample, index) => {
      if (!sample || sample.values.length < (sample.settled ? SAMPLE : 1)) return;
      const column = this.#state.columns[index];
      if (!(sample.settled && column.scale && stillFits(column.scale, sample.values))) {
        column.scale = fitScale(sample.values);
        changed = true;
      }
      sample.settled = sample.values.length >= SETTLED_SAMPLE;
      if (sample.settled) sample.values = [];
    });
    return changed;
  }
}
