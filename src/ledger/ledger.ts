import { Catalogue } from "../core/catalogue.ts";
import { pack, unpack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import { Learner, type LearnerSetup } from "../core/learner.ts";
import { LIMITS } from "../core/limits.ts";
import { learnerSetup, type Scenario, type Settings } from "../core/settings.ts";
import { type Edition, PUBLICATION_FORMAT, type Publication } from "../wire/publication.ts";
import { freshHead, type Identity, type ScenarioHead, STORAGE_FORMAT } from "./head.ts";
import { Records } from "./records.ts";
import { OUTSIDE, readValue, type Store } from "./store.ts";

export const SNAPSHOTS = `${OUTSIDE}snapshot/`;

/**
 * All that one scenario knows, over a store. The files beside this one are the things that can be done to it.
 * Opening reads only the head; the catalogue and the learner are read when first needed.
 */
export class Ledger {
  readonly store: Store;
  readonly records: Records;
  readonly head: ScenarioHead;
  #settings: Settings;
  #catalogue: Catalogue | undefined;
  #learner: Learner | undefined;
  #snapshot: Uint8Array | undefined;
  #savedModel: number;

  private constructor(store: Store, head: ScenarioHead) {
    this.store = store;
    this.records = new Records(store);
    this.head = head;
    this.#settings = JSON.parse(head.settings);
    this.#savedModel = head.modelVersion;
  }

  static open(store: Store): Ledger | undefined {
    const head = readValue<ScenarioHead>(store, "head");
    if (!head) return undefined;
    if (head.format !== STORAGE_FORMAT)
      throw new Error(`Storage format ${head.format} was written by a later version.`);
    return new Ledger(store, head);
  }

  static create(store: Store, identity: Identity, { settings, arms }: Scenario): Ledger {
    const ledger = new Ledger(store, freshHead(identity, JSON.stringify(settings)));
    const catalogue = new Catalogue().withArms(arms);
    ledger.transact(() => {
      ledger.#storeCatalogue(catalogue);
      ledger.replaceLearner(new Learner(learnerSetup(settings, catalogue), identity.epoch));
    });
    return ledger;
  }

  get settings(): Settings {
    return this.#settings;
  }

  get catalogue(): Catalogue {
    this.#catalogue ??= Catalogue.restore(unpack(this.#required("catalogue")));
    return this.#catalogue;
  }

  get setup(): LearnerSetup {
    return learnerSetup(this.#settings, this.catalogue);
  }

  /** For reading. To teach it, use `changeLearner`. */
  get learner(): Learner {
    this.#learner ??= Learner.load(this.#required("learner"), this.setup);
    return this.#learner;
  }

  /** The learner, marked to be saved with this transaction and published after it. */
  changeLearner(): Learner {
    return this.replaceLearner(this.learner);
  }

  replaceLearner(learner: Learner): Learner {
    this.#learner = learner;
    this.#snapshot = undefined;
    this.head.modelVersion = this.#savedModel + 1;
    return learner;
  }

  /** The low-level half of a change of scenario; `reconfigure` is the whole. */
  install(settings: Settings, catalogue: Catalogue): void {
    const learner = this.changeLearner();
    if (catalogue !== this.catalogue) this.#storeCatalogue(catalogue);
    learner.configure(learnerSetup(settings, catalogue));
    this.#settings = settings;
    this.head.settings = JSON.stringify(settings);
  }

  /** Counts, joins and the model are stored together or not at all. After a throw, memory is ahead of the store: open it again. */
  transact<Result>(work: () => Result): Result {
    return this.store.transaction(() => {
      const result = work();
      this.records.flush();
      if (this.head.modelVersion !== this.#savedModel) this.store.put("learner", this.learner.save());
      this.#savedModel = this.head.modelVersion;
      this.store.put("head", pack(this.head));
      return result;
    });
  }

  publish(held?: Edition): Publication {
    const { epoch, catalogueVersion, modelVersion, salt, keys } = this.head;
    const sameEpoch = held?.epoch === epoch;
    return {
      format: PUBLICATION_FORMAT,
      edition: { epoch, catalogue: catalogueVersion, model: modelVersion },
      settings: this.#settings,
      salt,
      keyDigests: keys.map(({ digest }) => digest),
      catalogue: sameEpoch && held.catalogue === catalogueVersion ? undefined : this.#required("catalogue"),
      model: sameEpoch && held.model === modelVersion ? undefined : this.snapshot,
    };
  }

  /** Where the present model's snapshot is, if it has been stored. */
  get snapshotKey(): string {
    return `${SNAPSHOTS}${PUBLICATION_FORMAT}/${this.head.epoch}/${this.head.modelVersion}`;
  }

  get snapshot(): Uint8Array {
    // The copy drops the encoder's spare room, which a call between objects would otherwise carry.
    this.#snapshot ??= this.store.get(this.snapshotKey) ?? this.learner.publish().slice();
    return this.#snapshot;
  }

  #storeCatalogue(catalogue: Catalogue): void {
    const bytes = pack(catalogue.store());
    if (bytes.length > LIMITS.catalogueBytes) {
      throw new InputError(
        `arms come to more than ${LIMITS.catalogueBytes} bytes; shorten their payloads or split the scenario`,
        "too_large",
      );
    }
    this.store.put("catalogue", bytes);
    this.#catalogue = catalogue;
    this.head.catalogueVersion = catalogue.version;
    this.head.arms = catalogue.entries.length;
  }

  #required(key: string): Uint8Array {
    const bytes = this.store.get(key);
    if (!bytes) throw new Error(`The scenario's ${key} is missing from its store.`);
    return bytes;
  }
}
