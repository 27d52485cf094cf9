import fc from "fast-check";
import { expect, test } from "vitest";
import { Catalogue } from "../../src/core/catalogue.ts";
import { sum } from "../../src/core/maths.ts";
import { adopting, catalogueOf, withArms, withChanges } from "../../src/core/revision.ts";
import { restoreCatalogue, storeCatalogue } from "../../src/core/stored-catalogue.ts";
import { runs } from "../faults/fuzz.ts";

const IDS = Array.from({ length: 30 }, (_, i) => `é${i}`);
const id = fc.constantFrom(...IDS);
const arm = fc.record(
  { id, item: fc.constantFrom("x", "y", "z"), features: fc.constantFrom({ size: 1 }, { size: 2 }) },
  { requiredKeys: ["id"], noNullPrototype: true },
);
const arms = (minLength, maxLength) => fc.uniqueArray(arm, { selector: (each) => each.id, minLength, maxLength });

/** Each gives the next catalogue, and the list that the owner expects of it. */
const step = fc.oneof(
  arms(0, 20).map((list) => (before) => [withArms(before, list), list]),
  fc.nat().map((at) => (before) => {
    const { listed } = before;
    const list = [...listed.splice(at % 20), ...listed];
    return [withArms(before, structuredClone(list)), list];
  }),
  fc.tuple(arms(0, 3), fc.array(id, { maxLength: 2 })).map(([upsert, named]) => (before) => {
    const remove = named.filter((each) => !upsert.some((other) => other.id === each));
    const expected = new Map([...before.listed, ...upsert].map((each) => [each.id, each]));
    return [withChanges(before, upsert, remove), [...expected.values()].filter((each) => !remove.includes(each.id))];
  }),
  arms(1, 3).map((list) => (before) => [adopting(before, list), before.listed]),
);

const plain = (entry) => entry && [JSON.stringify(entry.arm), entry.row, entry.since, entry.adopted];
const viewOf = (catalogue) => ({
  entries: catalogue.entries.map(plain),
  byId: IDS.map((each) => plain(catalogue.get(each))),
  items: Object.fromEntries([...catalogue.items].map(([item, entries]) => [item, entries.map(plain)])),
});

test("through any changes, a catalogue and its readers' copies are what building them afresh would give", () => {
  const property = fc.property(arms(10, 20), fc.array(step, { maxLength: 12 }), (first, steps) => {
    let catalogue = catalogueOf(first);
    const base = storeCatalogue(catalogue);
    let follower = restoreCatalogue(base);
    for (const next of steps) {
      const [before, was] = [catalogue, viewOf(catalogue)];
      const [after, listed] = next(before);
      catalogue = after;
      const fresh = viewOf(new Catalogue(after.entries));
      const changes = storeCatalogue(after, base.version);
      follower = restoreCatalogue(changes, follower);
      const woken = restoreCatalogue(changes, restoreCatalogue(base));
      expect([after, follower, woken, before].map(viewOf)).toEqual([fresh, fresh, fresh, was]);
      expect(after.listed).toEqual(listed);
      expect(new Set(after.entries.map(({ row }) => row)).size).toBe(after.entries.length);
      for (const { arm: each, row, since } of after.entries) {
        expect({ row, since }).toMatchObject(
          before.get(each.id) ? { row: before.get(each.id).row } : { since: after.version },
        );
      }
      const stored = after.entries.map((entry) => Buffer.byteLength(JSON.stringify(entry.arm)) + 9);
      expect(after.bytes).toBe(sum(stored));
    }
  });
  fc.assert(property, runs(500));
});

test("the same arms again make no new version", () => {
  const catalogue = catalogueOf([{ id: "a", features: { size: 1 } }, { id: "b" }]);
  expect(withArms(catalogue, structuredClone(catalogue.listed))).toBe(catalogue);
  expect(withChanges(catalogue, [{ id: "b" }], ["c"])).toBe(catalogue);
});
