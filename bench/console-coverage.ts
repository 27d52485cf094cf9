/** Whether the console's intervals hold under policies that shift traffic. */

import { Random } from "../src/core/random.ts";
import { catalogueOf } from "../src/core/revision.ts";
import { Standings } from "../src/insight/standings.ts";
import { addToPanel, freshPanel } from "../src/ledger/counts/panel.ts";
import { Bandit } from "../src/library/bandit.ts";

const [RUNS, ROUNDS, BATCH] = [100, 10_000, 200];
const arms = ["a", "b", "c"].map((id) => ({ id }));

/** Each gives the arms' click rates, by the share of the run that has passed and by the device. */
const WORLDS = {
  "Steady rates": { policy: "thompson", rates: () => [0.1, 0.08, 0.05] },
  "Equal arms": { policy: "thompson", rates: () => [0.1, 0.1, 0.1] },
  "All rates fall by four fifths": {
    policy: "thompson",
    rates: (time) => [0.1, 0.08, 0.05].map((rate) => (time < 0.4 ? rate : rate / 5)),
  },
  "Each device has its own winner": {
    policy: "linear-thompson",
    rates: (_, mobile) => (mobile ? [0.3, 0.15, 0.1] : [0.02, 0.08, 0.03]),
  },
};

function run({ policy, rates }, seed) {
  const bandit = new Bandit({ arms, policy: { name: policy }, holdout: 0.05 }, { seed });
  const [random, catalogue] = [new Random(-seed), catalogueOf(arms)];
  const panel = freshPanel(catalogue);
  const tallies = arms.map(() => ({ truth: 0, shown: 0, clicks: 0 }));
  const named = new Set();
  let [clicks, standings] = [0, undefined];
  for (let round = 0; round < ROUNDS; round += BATCH) {
    const batch = Array.from({ length: BATCH }, () => {
      const mobile = random.uniform() < 0.5;
      const decision = bandit.decide({ context: { device: mobile ? "mobile" : "desktop" } });
      const [{ arm, probability }] = decision.choices;
      const [chosen, means] = [catalogue.get(arm), rates(round / ROUNDS, mobile)];
      const reward = Number(random.uniform() < means[chosen.row]);
      for (const [row, tally] of tallies.entries()) tally.truth += means[row] / ROUNDS;
      tallies[chosen.row].shown++;
      tallies[chosen.row].clicks += reward;
      clicks += reward;
      addToPanel(panel, { chosen, probability, weight: 1, reward }, arms.length, 32);
      return { decision, reward };
    });
    bandit.learn(batch);
    standings = new Standings(panel, catalogue.entries, {
      floor: 0,
      span: 1,
      mean: clicks / panel.choices,
      dispersion: 1,
    });
    if (standings.contest().verdict === "winner") named.add(standings.contest().arm);
  }
  const covers = tallies.map(
    ({ truth }, row) => standings.of(row).interval[0] <= truth && truth <= standings.of(row).interval[1],
  );
  const plain = tallies.map(
    ({ truth, shown, clicks }) => Math.abs(clicks / shown - truth) <= 1.96 * Math.sqrt((truth * (1 - truth)) / shown),
  );
  const isClearBest = (arm) => arm === "a" && tallies[0].truth > 1.001 * tallies[1].truth;
  return { covers, plain, wrong: [[...named].some((arm) => !isClearBest(arm))] };
}

console.log(
  "| World | Intervals that hold | The same for plain averages | Runs that ever name a wrong winner |\n|---|---|---|---|",
);
for (const [name, world] of Object.entries(WORLDS)) {
  const runs = Array.from({ length: RUNS }, (_, seed) => run(world, seed + 1));
  const shares = ["covers", "plain", "wrong"].map((figure) => runs.flatMap((one) => one[figure]));
  console.log(
    `| ${name} | ${shares.map((all) => `${Math.round((100 * all.filter(Boolean).length) / all.length)}%`).join(" | ")} |`,
  );
}
