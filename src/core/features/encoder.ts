import type { Features, Json } from "../json.ts";
import { hashText } from "../random.ts";
import { bounded, type Scale, score } from "./scaling.ts";
import { copyOf, EMPTY_VECTOR, newBuffer, VECTOR_ENTRIES, type Vector } from "./vector.ts";

/** What a column stands for. `path` is the JSON text of the names that lead to its field. */
export interface Term {
  readonly path: string;
  readonly kind: "value" | "word" | "number";
  readonly text: string;
}

export interface Column extends Term {
  /** Columns of one field and kind share a group, so that a model can learn which fields matter. */
  readonly group: number;
  scale?: Scale;
}

/** Told of everything that an encoder meets while learning. */
export interface Witness {
  known(column: number, raw: number): void;
  unknown(term: Term, raw: number): void;
}

class Field {
  readonly path: string;
  readonly children = new Map<string, Field>();
  readonly value = new Map<string, number>();
  readonly word = new Map<string, number>();
  number = -1;
  /** The names that the latest object had here, in its order, and their fields. The next nearly always has the same. */
  readonly latestNames: string[] = [];
  readonly latestFields: Field[] = [];

  constructor(path: string) {
    this.path = path;
  }

  newChild(name: string): Field {
    return new Field(`${this.path}${this.path && ","}${JSON.stringify(name)}`);
  }
}

const TEXT_CHARACTERS = 64;
const WORDS_PER_TEXT = 32;
/** Chinese and Japanese have no spaces, so each ideograph is a word. */
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu;
const SEVERAL_WORDS = /\S\s+\S|\p{sc=Han}./u;

function shortened(text: string): string {
  if (text.length <= TEXT_CHARACTERS) return text;
  return `${text.slice(0, TEXT_CHARACTERS - 16)}#${hashText(text).toString(36)}${hashText(text, 1).toString(36)}`;
}

/** Turns JSON into a vector by exact lookup, so two values never share a column. What has no column is left out. */
export class Encoder {
  readonly #known: readonly Column[];
  readonly #root = new Field("");
  /** The last call that used each column. */
  readonly #usedIn: Float64Array;
  /** Whether each column's text has several words, which would be slow to ask of it every time. */
  readonly #isPhrase: Uint8Array;
  #call = 0;
  /** The latest vector, and how much of it has been written. */
  readonly #vector = newBuffer();
  #size = 0;
  #witness: Witness | undefined;

  constructor(known: readonly Column[]) {
    this.#known = known;
    this.#usedIn = new Float64Array(known.length);
    this.#isPhrase = Uint8Array.from(known, ({ kind, text }) =>
      Number(kind === "value" && SEVERAL_WORDS.test(JSON.parse(text))),
    );
    known.forEach(({ path, kind, text }, column) => {
      let field = this.#root;
      for (const name of JSON.parse(`[${path}]`) as string[]) {
        const child = field.children.get(name) ?? field.newChild(name);
        field.children.set(name, child);
        field = child;
      }
      if (kind === "number") field.number = column;
      else field[kind].set(JSON.parse(text), column);
    });
  }

  encode(features: Features | undefined, witness?: Witness): Vector {
    return copyOf(this.peek(features, witness));
  }

  /** The same in a buffer that the next call reuses. */
  peek(features: Features | undefined, witness?: Witness): Vector {
    this.#call++;
    this.#size = 0;
    this.#witness = witness;
    if (features) this.#object(this.#root, features, 1);
    if (this.#size === 0) return EMPTY_VECTOR;
    const vector = this.#vector;
    if (vector.columns.length > this.#size) vector.columns.length = vector.values.length = this.#size;
    return vector;
  }

  #object(parent: Field, object: Features, strength: number): void {
    const { latestNames, latestFields } = parent;
    let at = 0;
    for (const name in object) {
      if (at === latestNames.length || latestNames[at] !== name) {
        const field = parent.children.get(shortened(name));
        if (!field) {
          this.#child(parent, name, object[name], strength);
          continue;
        }
        latestNames[at] = name;
        latestFields[at] = field;
      }
      this.#visit(latestFields[at++], object[name], strength);
    }
  }

  #child(parent: Field, name: string, value: Json, strength: number): void {
    const key = shortened(name);
    const field = parent.children.get(key) ?? (this.#witness && parent.newChild(key));
    if (field) this.#visit(field, value, strength);
  }

  #visit(field: Field, value: Json, strength: number): void {
    if (typeof value === "string") this.#text(field, value, strength);
    else if (typeof value === "number") this.#number(field, bounded(value));
    else if (Array.isArray(value)) this.#list(field, value, strength);
    else if (typeof value === "object" && value !== null) this.#object(field, value as Features, strength);
    else if (value !== undefined) this.#term(field, "value", String(value), strength);
  }

  /** Numbers in a list are told apart by position, as in an embedding; anything else is a set. */
  #list(field: Field, list: readonly Json[], strength: number): void {
    const share = strength / Math.sqrt(list.length);
    for (let i = 0; i < list.length; i++) {
      if (typeof list[i] === "number") this.#child(field, String(i), list[i], strength);
      else this.#visit(field, list[i], share);
    }
  }

  #text(field: Field, text: string, strength: number): void {
    const column = this.#term(field, "value", shortened(text), strength);
    if (
      field.word.size > 0 ||
      (this.#witness && (column === undefined ? SEVERAL_WORDS.test(text) : this.#isPhrase[column]))
    ) {
      this.#words(field, text, strength);
    }
  }

  #words(field: Field, text: string, strength: number): void {
    const words = text.normalize("NFKC").toLowerCase().match(WORD)?.slice(0, WORDS_PER_TEXT) ?? [];
    const share = strength * Math.min(1, 2 / Math.sqrt(words.length));
    for (const word of words) this.#term(field, "word", shortened(word), share);
  }

  /** Returns the term's column, if it has one. */
  #term(field: Field, kind: "value" | "word", text: string, strength: number): number | undefined {
    const column = (kind === "value" ? field.value : field.word).get(text);
    // As JSON, text with a broken surrogate pair survives being stored.
    if (column === undefined) this.#witness?.unknown({ path: field.path, kind, text: JSON.stringify(text) }, 0);
    else this.#add(column, strength, 0);
    return column;
  }

  #number(field: Field, raw: number): void {
    if (field.number < 0) {
      this.#witness?.unknown({ path: field.path, kind: "number", text: "" }, raw);
      return;
    }
    const scale = this.#known[field.number].scale as Scale;
    this.#add(field.number, score(scale, raw), raw);
    if (scale.coded) this.#term(field, "value", String(raw), 1);
  }

  #add(column: number, value: number, raw: number): void {
    if (this.#usedIn[column] === this.#call) return;
    this.#usedIn[column] = this.#call;
    this.#witness?.known(column, raw);
    if (this.#size === VECTOR_ENTRIES) return;
    this.#vector.columns[this.#size] = column;
    // Single precision, so that a vector is the same after it has been stored.
    this.#vector.values[this.#size++] = Math.fround(value);
  }
}
