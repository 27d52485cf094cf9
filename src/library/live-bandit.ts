import type { Arm } from "../core/arm.ts";
import { pack } from "../core/codec.ts";
import { decide } from "../core/decide.ts";
import { InputError } from "../core/input.ts";
import type { Features } from "../core/json.ts";
import { Random } from "../core/random.ts";
import { type DecideRequest, parseRequest } from "../core/request.ts";
import { parseArms, parseScenario, type Scenario, type ScenarioInput } from "../core/settings.ts";
import { replacedScenario, revise } from "../ledger/configure.ts";
import { ingest } from "../ledger/ingest.ts";
import { Ledger } from "../ledger/ledger.ts";
import { MemoryStore } from "../ledger/memory-store.ts";
import { dropBooks, expiredBooks, nextSweep } from "../ledger/retention.ts";
import { type Stats, statsOf } from "../ledger/stats.ts";
import { nextWork, work } from "../ledger/work.ts";
import { type Address, formatTicket, parseTicket } from "../wire/address.ts";
import { type Draft, draftOf, type Pack, PackWriter, type Terms, termsOf } from "../wire/pack.ts";
import {
  claimOf,
  type ExposureInput,
  meaningOf,
  parseReports,
  type Report,
  type ReportKind,
  type RewardInput,
} from "../wire/report.ts";
import { type ServedChoice, type ServedDecision, served } from "../wire/served.ts";
import type { BanditOptions } from "./bandit.ts";
import { type ArmEstimate, estimatesOf } from "./estimates.ts";
import { readSaved } from "./saved.ts";

const FORMAT = "edgebandit/live-bandit/1";
const NAME = "local";
/** Events gather for this long before they are joined and learned, as they do in an isolate. */
const BATCH_MS = 1_000;

interface Saved {
  readonly format: typeof FORMAT;
  readonly records: [string, Uint8Array][];
  readonly random: Int32Array;
  readonly serial: number;
}

/** Memory is dearer than disk, so decisions are kept no longer than joining needs unless the scenario says so. */
function scenarioOf(input: ScenarioInput): Scenario {
  return structuredClone(parseScenario({ log: { days: 1, megabytes: 64 }, ...input }, 0));
}

/**
 * A whole scenario in one process: `Bandit`, and also the service's joiner and statistics. Rewards come by token,
 * event id or visitor, at any time within the window. Its tokens are not signed, so keep them on your own side.
 */
export class LiveBandit {
  #store = new MemoryStore();
  #ledger: Ledger;
  #random: Random;
  readonly #now: () => number;
  /** Numbers the packs and the facts. */
  #serial = 0;
  #writer: PackWriter | undefined;
  readonly #packs: Pack[] = [];
  readonly #reports: Report[] = [];
  #synced = -Infinity;

  constructor(scenario: ScenarioInput, { seed = Math.random(), now = Date.now }: BanditOptions = {}) {
    this.#random = new Random(seed);
    this.#now = now;
    const [epoch, ...salt] = [0, 1, 2].map(() => this.#random.bits());
    this.#ledger = Ledger.create(
      this.#store,
      { name: NAME, epoch, salt: salt.join("."), created: now(), keys: [] },
      scenarioOf(scenario),
    );
  }

  static load(bytes: Uint8Array, { now }: Pick<BanditOptions, "now"> = {}): LiveBandit {
    const { records, random, serial } = readSaved<Saved>(bytes, FORMAT, "LiveBandit");
    const live = new LiveBandit({ arms: [], policy: { name: "uniform" } }, { now });
    live.#store = new MemoryStore(records);
    const ledger = Ledger.open(live.#store);
    if (!ledger) throw new InputError("bytes hold no scenario; pass the whole result of LiveBandit.save()");
    live.#ledger = ledger;
    live.#random = new Random(random);
    live.#serial = serial;
    return live;
  }

  /** Everything, pending decisions included. */
  save(): Uint8Array {
    this.#ledger.transact(() => this.#sync());
    this.#synced = -Infinity;
    const saved: Saved = {
      format: FORMAT,
      records: this.#store.entries(),
      random: this.#random.state,
      serial: this.#serial,
    };
    return pack(saved).slice();
  }

  decide(request: DecideRequest & { items: string[] }): ServedDecision;
  decide(request?: DecideRequest): ServedDecision<ServedChoice>;
  decide(input: DecideRequest = {}): ServedDecision {
    const request = parseRequest(input);
    const time = this.#tick();
    const { settings, catalogue, learner, head } = this.#ledger;
    const snapshot = { settings, catalogue, scorer: learner.scorer(), salt: head.salt };
    const verdict = decide(snapshot, request, time, true, this.#random);
    const first =
      request.preview === undefined ? this.#record(draftOf(verdict, request), termsOf(snapshot)) : undefined;
    return served(verdict, request.eventId, first, (address) =>
      formatTicket({ scenario: NAME, epoch: head.epoch, address }),
    );
  }

  reward(rewards: RewardInput | readonly RewardInput[]): void {
    this.#report("reward", rewards);
  }

  /** Says that deferred choices were seen. */
  expose(exposures: ExposureInput | readonly ExposureInput[]): void {
    this.#report("exposure", exposures);
  }

  stats(): Stats {
    this.#sync();
    return statsOf(this.#ledger);
  }

  /** Each arm's expected reward in a context, with what is still to come of a long window. */
  estimates(context?: Features): ArmEstimate[] {
    this.#sync();
    return estimatesOf(this.#ledger.learner.scorer(), this.#ledger.catalogue, context);
  }

  setArms(arms: readonly Arm[]): void {
    const { settings } = this.#ledger;
    this.#replace({ settings, arms: structuredClone(parseArms(arms, settings)) });
  }

  setScenario(scenario: ScenarioInput): void {
    this.#replace(scenarioOf(scenario));
  }

  #replace(scenario: Scenario): void {
    this.#sync();
    revise(this.#ledger, replacedScenario(this.#ledger, scenario), this.#now());
  }

  #record(draft: Draft, terms: Terms): Address {
    if (this.#writer && !this.#writer.fits(draft)) this.#closePack();
    this.#writer ??= new PackWriter(terms, draft.time, ++this.#serial);
    return this.#writer.add(draft);
  }

  #closePack(): void {
    if (this.#writer) this.#packs.push(this.#writer.close());
    this.#writer = undefined;
  }

  #report(kind: ReportKind, body: unknown): void {
    const time = this.#tick();
    const { settings, head } = this.#ledger;
    const reports = parseReports(kind, body).flatMap((entry): Report[] => {
      const { input, at } = entry;
      const ticket = input.token === undefined ? undefined : parseTicket(input.token);
      if (input.token !== undefined && ticket?.epoch !== head.epoch)
        throw new InputError(`${at}token is not one that this bandit issued`, "invalid_token");
      const target = ticket ? ticket.address : claimOf(input, head.salt);
      return target
        ? [{ target, fact: { nonce: ++this.#serial, time, ...meaningOf(kind, entry, settings, true) } }]
        : [];
    });
    this.#reports.push(...reports);
  }

  /** The time, after catching up with it if a batch is due. */
  #tick(): number {
    const now = this.#now();
    if (now >= this.#synced + BATCH_MS) this.#sync();
    return now;
  }

  /** With no queue between them, events go straight to the ledger, and it is always known to have them all. */
  #sync(): void {
    const ledger = this.#ledger;
    const now = this.#now();
    this.#closePack();
    const envelope = { scenario: NAME, epoch: ledger.head.epoch, sent: now };
    const messages = [
      ...this.#packs.splice(0).map((closed) => ({ ...envelope, pack: closed })),
      { ...envelope, reports: this.#reports.splice(0) },
    ];
    ingest(ledger, messages, now);
    while (nextWork(ledger, now) <= now) {
      work(ledger, now);
      ledger.records.flush();
    }
    if (nextSweep(ledger) <= now)
      dropBooks(
        ledger,
        expiredBooks(ledger, now).map(({ second }) => second),
      );
    ledger.records.flush();
    this.#synced = now;
  }
}
