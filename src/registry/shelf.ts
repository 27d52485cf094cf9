import { toBytes } from "../core/utf8.ts";
import { keysUnder, type Store } from "../ledger/store.ts";

const decoder = new TextDecoder();

/** A few small JSON documents under one prefix of the registry's store. */
export class Shelf<Document> {
  readonly #prefix: string;

  constructor(name: string) {
    this.#prefix = `${name}/`;
  }

  ids(store: Store): string[] {
    return keysUnder(store, this.#prefix).map((key) => key.slice(this.#prefix.length));
  }

  all(store: Store): Document[] {
    return this.ids(store).flatMap((id) => this.get(store, id) ?? []);
  }

  get(store: Store, id: string): Document | undefined {
    const bytes = store.get(this.#prefix + id);
    return bytes && JSON.parse(decoder.decode(bytes));
  }

  put(store: Store, id: string, document: Document): void {
    store.put(this.#prefix + id, toBytes(JSON.stringify(document)));
  }

  delete(store: Store, id: string): void {
    store.delete(this.#prefix + id);
  }
}
