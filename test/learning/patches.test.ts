import { expect, test } from "vitest";
import { pack } from "../../src/core/codec.ts";
import { listPolicies } from "../../src/index.ts";
import { BasedRecord } from "../../src/ledger/bases.ts";
import { MemoryStore } from "../../src/ledger/memory-store.ts";
import { Rig, times } from "./rig.ts";

const POLICIES = [
  ...listPolicies().map(({ name }) => ({ name })),
  { name: "linear-thompson", memory: 2000 },
  { name: "drifting-thompson", memory: 0, shared: "jumps" },
];

test.each(POLICIES)("a large learner that is stored by its changes reads back whole: %j", (policy) => {
  const rig = new Rig(9_000, policy, { range: { min: 0, max: 1, open: true } });
  const store = new MemoryStore();
  const record = new BasedRecord(store, "learner");
  const sizes = [];
  for (let lesson = 0; lesson < 14; lesson++) {
    // The last arm is shown throughout, and stops paying. The others change, and the scale once does.
    const { entries } = rig;
    const arms = [entries.at(-1), entries[rig.random.below(8_000)]];
    const earn = (index) => (lesson === 12 ? 3 : 1) * rig.click(index === 0 && lesson < 9 ? 0.7 : 0.1);
    rig.learner.learn(times(150, (i) => rig.decide({ odd: i % 2 }, earn, i % 10 ? arms : [entries[i * lesson]])));
    if (lesson === 6) rig.setArms([{ id: "new" }, ...rig.setup.catalogue.listed.slice(1)]);
    record.write(rig.learner.state());
    expect(Buffer.compare(pack(new BasedRecord(store, "learner").read()), rig.learner.save())).toBe(0);
    sizes.push(rig.learner.save().length - store.get("learner").length);
  }
  expect(Math.min(...sizes.slice(1))).toBeGreaterThan(300_000);
});
