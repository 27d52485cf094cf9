/** Every kind of call to the library, on a small and a large scenario, beside a plain decision in the same one. */
import { Bandit, LiveBandit } from "../../dist/index.js";
import { Random } from "../../src/core/random.ts";
import { times } from "../../src/simulate/world.ts";
import { median } from "../support/load.ts";
import { clicks, offers, wideVisitor } from "../support/shop.ts";
import { printTable } from "../support/table.ts";

const SHAPES = [
  { arms: 10, fields: 8 },
  { arms: 1000, fields: 30 },
];
const [ROUNDS, ROUND_MS] = [7, 60];

function microseconds(work: (turn: number) => unknown): number {
  let turn = 0;
  const round = (): number => {
    const [began, first] = [performance.now(), turn];
    do for (let i = 0; i <= (turn - first) >> 3; i++) work(turn++);
    while (performance.now() - began < ROUND_MS);
    return (1000 * (performance.now() - began)) / (turn - first);
  };
  return median(times(ROUNDS, round));
}

function callsOf({ arms: armCount, fields }): Record<string, (turn: number) => unknown> {
  const random = new Random(2);
  const arms = offers(armCount);
  const contexts = times(1000, () => wideVisitor(random, fields));
  const context = (turn: number) => contexts[turn % contexts.length];
  const bandit = new Bandit({ arms, policy: { name: "linear-thompson" } }, { seed: 1 });
  for (let batch = 0; batch < 20; batch++) {
    const decisions = contexts.map((each) => bandit.decide({ context: each }));
    const rewards = decisions.map(({ choices }, i) => Number(clicks(random, contexts[i], choices[0].arm)));
    bandit.learn(decisions.map((decision, i) => ({ decision, reward: rewards[i] })));
  }
  const asking = (more) => (turn: number) => bandit.decide({ context: context(turn), ...more });
  const ids = arms.map(({ id }) => id);
  const saved = bandit.save();
  let now = Date.UTC(2027, 0);
  const live = new LiveBandit({ arms, policy: { name: "linear-thompson" } }, { seed: 1, now: () => now });
  return {
    "A plain decision": asking({}),
    "With `userId`": asking({ userId: "visitor-184467" }),
    "With two arms excluded": asking({ exclude: ids.slice(0, 2) }),
    "With half of the arms eligible": asking({ eligible: ids.slice(0, armCount / 2) }),
    "With half of the arms passed": asking({ arms: arms.slice(0, armCount / 2) }),
    "A slate of five": asking({ count: 5 }),
    "With `ranking`": asking({ ranking: true }),
    "`estimates`": (turn) => bandit.estimates(context(turn)),
    "`save`": () => bandit.save(),
    "`load`": () => Bandit.load(saved),
    "`setArms`, changing one": (turn) => bandit.setArms(arms.with(0, { id: `new${turn}` })),
    "`LiveBandit`: deciding, joining and learning": (turn) => {
      now += 100;
      const [{ arm, token }] = live.decide({ context: context(turn) }).choices;
      if (clicks(random, context(turn), arm)) live.reward({ token });
    },
  };
}

export function measure(): void {
  const results = SHAPES.map((shape) =>
    Object.entries(callsOf(shape)).map(([name, call]) => [name, microseconds(call)]),
  );
  printTable(
    ["Library", ...SHAPES.flatMap(({ arms, fields }) => [`${arms} arms, ${fields} fields: µs`, "plain decisions"])],
    results[0].map(([name], row) => [
      name,
      ...results.flatMap((rows) => [rows[row][1].toFixed(1), (rows[row][1] / rows[0][1]).toFixed(1)]),
    ]),
  );
}
