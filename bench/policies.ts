// Time and state of every policy. Usage: tsx bench/policies.ts [NAME...]
import { Random } from "../src/core/random.ts";
import { Bandit, listPolicies } from "../src/index.ts";
import { times } from "../src/simulate/world.ts";
import { printTable } from "./support/table.ts";

const SHAPES = [
  { arms: 10, fields: 8 },
  { arms: 100, fields: 30 },
];
const BATCH = 100;
/** The first stretch fills the past that every learner keeps, so the later ones show whether anything else grows. */
const [SETTLING, STRETCH, GAP] = [16_000, 3_000, 10_000];

/** A third of the fields are numbers, and the rest have from 3 to 12 values. */
function visitor(random: Random, fields: number): Record<string, string | number> {
  return Object.fromEntries(
    times(fields, (i) => [`f${i}`, i % 3 === 2 ? random.normal() : `v${random.below(3 + (i % 10))}`]),
  );
}

function microsecondsSince(used: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(used);
  return user + system;
}

function measure(name: string, shape: { arms: number; fields: number }): string[] {
  const random = new Random(1);
  const arms = times(shape.arms, (i) => ({
    id: `${i}`,
    cluster: `c${i % 5}`,
    features: { kind: `k${i % 4}`, price: 5 + ((7 * i) % 40) },
  }));
  const bandit = new Bandit({ arms, policy: { name } }, { seed: 1 });
  const play = (events: number): { decide: number[]; learn: number } => {
    const decide: number[] = [];
    let learning = 0;
    for (let done = 0; done < events; done += BATCH) {
      const batch = times(BATCH, () => {
        const context = visitor(random, shape.fields);
        const [used, started] = [process.cpuUsage(), performance.now()];
        const decision = bandit.decide({ context });
        // The clock also counts other programs' turns, and CPU time our other threads, so the smaller is nearer the truth.
        decide.push(Math.min(1000 * (performance.now() - started), microsecondsSince(used)));
        const liked = `v${Number(decision.choices[0].arm) % 3}` === context.f0;
        return { decision, reward: Number(random.uniform() < (liked ? 0.3 : 0.1)) };
      });
      const before = process.cpuUsage();
      bandit.learn(batch);
      learning += microsecondsSince(before);
    }
    return { decide: decide.sort((a, b) => a - b), learn: learning / events };
  };
  const stretch = (skipped: number) => {
    play(skipped);
    return { ...play(STRETCH), megabytes: bandit.save().length / 1e6 };
  };
  const [early, late] = [stretch(SETTLING), stretch(GAP)];
  const percentile = (share: number): string => late.decide[Math.floor(share * STRETCH)].toFixed(1);
  const learn = [early, late].map((each) => each.learn.toFixed(1)).join(" → ");
  return [
    `\`${name}\``,
    percentile(0.5),
    percentile(0.99),
    learn,
    [early, late].map((each) => each.megabytes.toFixed(2)).join(" → "),
  ];
}

const names = process.argv.length > 2 ? process.argv.slice(2) : listPolicies().map(({ name }) => name);
console.log(
  `Arrows go from ${SETTLING + STRETCH} events to ${SETTLING + GAP + 2 * STRETCH}. State includes recent events.\n`,
);
for (const shape of SHAPES) {
  const header = [
    `${shape.arms} arms, ${shape.fields} fields`,
    "Median decision, µs",
    "99th percentile, µs",
    "Learning an event, µs",
    "State, MB",
  ];
  printTable(
    header,
    names.map((name) => measure(name, shape)),
  );
}
