import type { Catalogue } from "../core/catalogue.ts";
import { pack } from "../core/codec.ts";
import { Learner, type LearnerSetup, type LearnerState } from "../core/learner.ts";
import { catalogueOf } from "../core/revision.ts";
import { learnerSetup, type Scenario, type Settings } from "../core/settings.ts";
import { openCatalogue } from "../wire/publication.ts";
import { CatalogueRecord, checkSize } from "./catalogue-record.ts";
import { freshHead, type Identity, type ScenarioHead, STORAGE_FORMAT } from "./head.ts";
import { Records } from "./records.ts";
import { readValue, type Store } from "./store.ts";

/**
 * All that one scenario knows, over a store. The files beside this one are the things that can be done to it.
 * Opening reads only the head; the catalogue and the learner are read when first needed.
 */
export class Ledger {
  readonly store: Store;
  readonly records: Records;
  readonly head: ScenarioHead;
  readonly catalogueRecord: CatalogueRecord;
  #settings: Settings;
  #catalogue: Catalogue | undefined;
  #learner: Learner | undefined;
  #savedModel: number;

  private constructor(store: Store, head: ScenarioHead) {
    this.store = store;
    this.records = new Records(store);
    this.head = head;
    this.catalogueRecord = new CatalogueRecord(store, head);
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
    const catalogue = catalogueOf(arms);
    checkSize(catalogue);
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
    this.#catalogue ??= openCatalogue(this.catalogueRecord.partsAfter(0)) as Catalogue;
    return this.#catalogue;
  }

  get setup(): LearnerSetup {
    return learnerSetup(this.#settings, this.catalogue);
  }

  /** For reading. To teach it, use `changeLearner`. */
  get learner(): Learner {
    if (this.#learner) return this.#learner;
    const saved = this.records.read<LearnerState>("learner");
    if (!saved) throw new Error("The scenario's learner is missing from its store.");
    this.#learner = Learner.resume(saved, this.setup);
    return this.#learner;
  }

  get hasReadLearner(): boolean {
    return this.#learner !== undefined;
  }

  /** The learner, marked to be saved with this transaction and published after it. */
  changeLearner(): Learner {
    return this.replaceLearner(this.learner);
  }

  replaceLearner(learner: Learner): Learner {
    this.#learner = learner;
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
      if (this.head.modelVersion !== this.#savedModel) this.records.write("learner", this.learner.state());
      this.records.flush();
      this.#savedModel = this.head.modelVersion;
      this.store.put("head", pack(this.head));
      return result;
    });
  }

  #storeCatalogue(catalogue: Catalogue): void {
    this.catalogueRecord.write(catalogue);
    this.#catalogue = catalogue;
  }
}
