import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { pack, unpack } from "../../src/core/codec.ts";
import { decide } from "../../src/core/decide.ts";
import { Random } from "../../src/core/random.ts";
import { publish } from "../../src/ledger/publisher.ts";
import { decodeMessage, encodeMessage, scenarioOfMessage } from "../../src/wire/message.ts";
import { draftOf, PackWriter, readDetails, readHeads } from "../../src/wire/pack.ts";
import { openPublication } from "../../src/wire/publication.ts";
import { Signer } from "../../src/wire/token.ts";
import { serviceWith } from "../support/service.ts";
import { START } from "../support/virtual-clock.ts";
import { damaged, runs } from "./fuzz.ts";

const whole = (bits) => fc.integer({ min: 0, max: 2 ** bits - 1 });
const text = fc.string({ unit: "binary", minLength: 1, maxLength: 100 });
const address = fc.record({ second: whole(32), pack: whole(48), index: whole(16) });
const ticket = fc.record({
  scenario: fc.stringMatching(/^[A-Za-z0-9][\w-]{0,63}$/),
  epoch: whole(40),
  address: fc.option(address, { nil: undefined }),
});
const signer = new Signer(["secret"]);

test("a token gives back its ticket, is safe in a URL, and is refused under another key", () => {
  const property = fc.property(ticket, (given) => {
    const token = signer.sign(given);
    expect(signer.verify(token)).toEqual(given);
    expect(encodeURIComponent(token)).toBe(token);
    expect(new Signer(["next"]).verify(token)).toBeUndefined();
    expect(new Signer(["next", "secret"]).verify(token)).toEqual(given);
  });
  fc.assert(property, runs(500));
});

test("a token that has been changed in any way is refused", () => {
  const edit = fc.string({ unit: fc.constantFrom(..."019az.-_é\0"), maxLength: 3 });
  const property = fc.property(ticket, fc.nat(), fc.nat(3), edit, (given, where, cut, inserted) => {
    const token = signer.sign(given);
    const changed = [...token].toSpliced(where % (token.length + 1), cut, inserted).join("");
    expect(signer.verify(changed) !== undefined).toBe(changed === token);
  });
  fc.assert(property, runs(3000));
});

test("a message gives back its reports", () => {
  const value = fc.double({ min: -1e12, max: 1e12, noNaN: true }).map((number) => number + 0);
  const reward = fc.record(
    { value, rule: fc.constantFrom("first", "sum", "max"), keyed: fc.boolean(), event: text, id: text },
    { requiredKeys: ["value", "rule", "keyed"] },
  );
  const report = fc.record({
    target: fc.oneof(address, fc.record({ eventId: text, slot: fc.nat(199) }), fc.record({ visitor: text })),
    fact: fc.record({ nonce: whole(52), time: whole(42), exposes: fc.boolean(), reward }),
  });
  const message = fc.record({ scenario: text, epoch: whole(40), sent: whole(42), reports: fc.array(report) });
  const property = fc.property(message, (given) => {
    expect(decodeMessage(encodeMessage(given))).toEqual({ format: 1, ...given });
  });
  fc.assert(property, runs(500));
});

test("a pack gives back any context, arm and event id", () => {
  const decision = fc.record({ context: fc.dictionary(text, fc.jsonValue()), arm: text, eventId: text });
  const property = fc.property(fc.array(decision, { minLength: 1 }), (decisions) => {
    const writer = new PackWriter({ version: 1, windowSeconds: 10, defaultReward: 0, holdout: 0 }, START, 7);
    for (const { context, arm, eventId } of decisions) {
      const choices = [{ arm, probability: 1 / 3, path: "uniform" }];
      writer.add(draftOf({ occasion: { time: START, keyed: true, context }, choices, holdout: false }, { eventId }));
    }
    const read = decodeMessage(encodeMessage({ scenario: "s", epoch: 1, sent: START, pack: writer.close() })).pack;
    const details = readDetails(read);
    const found = readHeads(read).map(([, , [arm], , eventId], i) => ({
      context: details[i][0].context,
      arm,
      eventId,
    }));
    expect(JSON.stringify(found)).toBe(JSON.stringify(decisions));
  });
  fc.assert(property, runs(300));
});

test("a damaged message is refused and changes nothing, or is taken and does not stop learning", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const service = await serviceWith();
  service.queue.held = true;
  const { token } = await service.choose("s", { context: { price: 3 }, eventId: "e", userId: "u" }, service.adminKey);
  await service.reward([{ token }, { scenario: "s", eventId: "e" }, { scenario: "s", userId: "u" }], service.adminKey);
  await service.pass(3);
  const bodies = service.queue.waiting.splice(0).map(({ body }) => body);
  service.queue.held = false;
  const object = service.object("s");
  const random = new Random(1);
  let [refused, taken] = [0, 0];
  for (let run = 0; run < runs(3000).numRuns; run++) {
    const message = unpack(bodies[run % bodies.length]);
    // A fresh id, or it would be dropped as a copy before its damage was met.
    const body = damaged(pack(message.pack ? { ...message, pack: { ...message.pack, id: run } } : message), random);
    expect(scenarioOfMessage(body)).toBeTypeOf("string");
    const before = object.store.get("head");
    try {
      await object.call("ingest", [[body]]);
      taken++;
    } catch {
      refused++;
      expect(object.store.get("head")).toBe(before);
    }
  }
  expect(Math.min(refused, taken)).toBeGreaterThan(100);
  await service.pass(100);
  const { learned } = await service.stats("s");
  await service.choose("s");
  await service.pass(30);
  expect((await service.stats("s")).learned).toBe(learned + 1);
});

async function trained(policy, ids, seed) {
  const arms = ids.map((id, i) => ({ id, features: { price: i }, payload: id }));
  const service = await serviceWith({ arms, policy: { name: policy } });
  const random = new Random(seed);
  for (let i = 0; i < 30; i++) {
    const { token } = await service.choose("s", { context: { size: random.below(3), kind: `k${random.below(2)}` } });
    await service.reward({ token, value: random.uniform() });
  }
  await service.pass(20);
  return service.object("s").keeper.ledger;
}

const rankingBy = (snapshot) =>
  decide(snapshot, { context: { size: 1, kind: "k0" }, ranking: true }, START, false, new Random(1)).ranking;

test("a snapshot decides as its learner does, whole or as an update to one that is held", async () => {
  const policy = fc.constantFrom("auto", "thompson", "linear-thompson", "linucb", "squarecb");
  const ids = fc.uniqueArray(text, { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(policy, ids, fc.nat(), async (...given) => {
    const ledger = await trained(...given);
    const { settings, catalogue, learner, head } = ledger;
    const own = rankingBy({ settings, catalogue, scorer: learner.scorer(), salt: head.salt });
    const opened = openPublication(structuredClone(publish(ledger)), undefined);
    const update = publish(ledger, { ...opened.edition, model: -1 });
    expect(update.catalogue).toEqual([]);
    expect([rankingBy(opened), rankingBy(openPublication(update, opened))]).toEqual([own, own]);
  });
  await fc.assert(property, runs(20));
});

test("a snapshot that is cut short, or of another format, is refused", async () => {
  const publication = publish(await trained("linear-thompson", ["a", "b"], 1));
  expect(() => openPublication({ ...publication, format: 2 }, undefined)).toThrow("format 2");
  const property = fc.property(fc.constantFrom("model", "catalogue"), fc.nat(), (part, length) => {
    const cut = (bytes) => bytes.subarray(0, length % bytes.length);
    const broken = part === "model" ? cut(publication.model) : publication.catalogue.map(cut);
    expect(() => openPublication({ ...publication, [part]: broken }, undefined)).toThrow();
  });
  fc.assert(property, runs(300));
});
