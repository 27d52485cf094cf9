import { describe, expect, test } from "vitest";
import { pack, unpack } from "../../src/core/codec.ts";
import { Learner } from "../../src/core/learner.ts";
import type { Observation } from "../../src/core/observation.ts";
import { loadScorer } from "../../src/core/published.ts";
import { Random } from "../../src/core/random.ts";
import { catalogueOf } from "../../src/core/revision.ts";
import { type Arm, listPolicies } from "../../src/index.ts";
import { times } from "../../src/simulate/world.ts";

const range = { min: 0, max: 1, open: false };

describe.each(listPolicies().map(({ name }) => name))("%s", (name) => {
  /** Learns from uniform traffic in which arm 1 is the best. `parts` splits one choice into its instalments. */
  function taught(
    arms: Arm[],
    batches: number,
    parts: (reward: number) => Pick<Observation, "weight" | "reward" | "taught">[],
    tags = 0,
  ) {
    const random = new Random(1);
    const catalogue = catalogueOf(arms);
    const { entries } = catalogue;
    const learner = new Learner({ policy: { name }, range, catalogue }, 1);
    const due = times(batches + 2, (): Observation[] => []);
    for (let batch = 0; batch < batches; batch++) {
      const choices = times(100, () => {
        const chosen = entries[random.below(entries.length)];
        // Each batch brings new tags, which in time take over the columns of earlier ones.
        const context = {
          device: `d${random.below(2)}`,
          tags: times(tags, () => `${batch}-${random.below(batch > 6 ? 20 : 200)}`),
        };
        const shared = { context, chosen, eligible: () => entries, slot: 0, probability: 1 / entries.length };
        return parts(Number(random.uniform() < (chosen.row === 1 ? 0.6 : 0.2))).map((part) => ({ ...shared, ...part }));
      });
      // As in steady traffic, a batch brings its own first instalments and earlier batches' later ones.
      for (const instalments of choices)
        for (const [later, part] of instalments.entries()) due[batch + later].push(part);
      learner.learn(random.shuffled(due[batch]));
    }
    const [own, served] = [learner.scorer(), loadScorer(unpack(pack(learner.publish())), catalogue)].map((scorer) => {
      scorer.setContext({ device: "d0" });
      return [...scorer.probabilities(entries, 0).subarray(0, entries.length)];
    });
    return {
      own,
      served,
      means: learner
        .scorer()
        .estimates(entries)
        .map(({ mean }) => mean),
    };
  }

  test("an isolate's snapshot gives the learner's chances, past the limits on arms and fields", () => {
    const arms = times(400, (i) => ({ id: `${i}`, cluster: `c${i % 300}`, features: { kind: `k${i % 3}` } }));
    const { own, served } = taught(arms, 10, (reward) => [{ weight: 1, reward, taught: 0 }], 8);
    expect(own.reduce((sum, chance) => sum + chance)).toBeCloseTo(1, 9);
    expect(served).toEqual(own);
  });

  test("it learns from instalments and late corrections", () => {
    const { means } = taught(
      times(3, (i) => ({ id: `${i}` })),
      30,
      (reward) => [
        { weight: 0.25, reward: 0, taught: 0 },
        { weight: 0.75, reward: 0, taught: 0 },
        { weight: 0, reward, taught: 0 },
      ],
    );
    expect(means).toEqual(
      [0.2, 0.6, 0.2].map((mean) => expect.toSatisfy((value: number) => Math.abs(value - mean) < 0.15)),
    );
  });
});
