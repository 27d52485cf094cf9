// Bias and coverage of the offline estimates, on simulated logs. Usage: tsx bench/evaluate-coverage.ts [LOGS]

import { formatPercent } from "../src/core/format.ts";
import { evaluate } from "../src/offline/evaluate.ts";
import { average, summarise } from "../src/simulate/statistics.ts";
import { TRIALS } from "../test/offline/logs.ts";

const logs = Number(process.argv[2] ?? 1_000);
const ESTIMATORS = ["selfNormalised", "inversePropensity", "doublyRobust"] as const;

console.log(
  `Over ${logs} logs: mean error as a share of the truth (± its 95% margin), and how often the interval covers.\n`,
);
console.log("| Log and policy | Self-normalised | Inverse propensity | Doubly robust |\n|---|--:|--:|--:|");
let [falseAlarms, fieldsTested] = [0, 0];
for (const [name, make] of Object.entries(TRIALS)) {
  const outcomes = ESTIMATORS.map(() => ({ errors: [] as number[], covered: [] as number[] }));
  for (let seed = 1; seed <= logs; seed++) {
    const { log, policy, truth } = make(seed);
    const { results, fields } = await evaluate(log, { policies: [policy] });
    ESTIMATORS.forEach((estimator, i) => {
      const { estimate, interval } = results[0].estimators[estimator];
      outcomes[i].errors.push(Number(estimate) / truth - 1);
      outcomes[i].covered.push(Number(interval !== null && interval[0] <= truth && truth <= interval[1]));
    });
    const idle = fields.filter(({ field }) => field !== "device");
    fieldsTested += idle.length;
    falseAlarms += idle.filter(({ predictsReward, changesBestArm }) => predictsReward || changesBestArm).length;
  }
  const cells = outcomes.map(({ errors, covered }) => {
    const { mean, interval } = summarise(errors);
    return `${formatPercent(mean)} ± ${formatPercent((interval?.[1] ?? mean) - mean)}, ${formatPercent(average(covered))}`;
  });
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
console.log(`\nFields with no effect that were said to matter: ${falseAlarms} of ${fieldsTested}.`);
