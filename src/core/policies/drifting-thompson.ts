import { ratesModel } from "../models/rates/rates.ts";
import { MANY_ARMS, memoryParameter, memorySuits } from "./drift.ts";
import type { Policy, ScenarioFacts } from "./policy.ts";
import { type Sampling, sample, samplingParameters } from "./sampling.ts";

const MEMORIES = [0, 1500, 6000, 25_000, 100_000, 400_000, 1.6e6, 6.4e6, 2.5e7, 1e8];
const DRIFT_OPTIMISM = 0.75;
const DRIFT_WIDTH = 0.38;
/** Above this, starting all arms again costs more than a jump does. */
const RESTARTABLE_ARMS = 100;
/** How much credit each kind of change starts with. */
const TIDE_CREDIT = 0.5;
const JUMP_CREDIT = 1;
/** A memory this long gets full credit. */
const LIKELY_MEMORY = 60_000;
const BOTH_CREDIT = 0.1;

function creditOf(facts: ScenarioFacts, memory: number, shared: string | undefined): number | false {
  if (shared === "jumps") return memory === 0 && facts.arms <= RESTARTABLE_ARMS && facts.items === 0 && JUMP_CREDIT;
  if (memory === 0) return shared === "tide" && TIDE_CREDIT;
  if (!memorySuits(facts, memory)) return false;
  if (facts.arms > MANY_ARMS) return shared === "tide" && memory < 400 * facts.arms && BOTH_CREDIT;
  // A short memory explores a lot, so it has to show more evidence before it gets traffic.
  const credit = Math.min(1, memory / LIKELY_MEMORY);
  return shared === "tide" ? memory > 10_000 && BOTH_CREDIT * credit : credit;
}

/** Thompson sampling on rates that move. For covers that wear out, and traffic that changes through the day. */
export const driftingThompson: Policy<Sampling & { shared: string | undefined; memory: number | undefined }> = {
  name: "drifting-thompson",
  summary: "Thompson sampling that follows rates as they drift, jump, or rise and fall together. Ignores context.",
  parameters: {
    shared: {
      summary: "What happens to all arms at once: a tide in their rates, jumps that change their order, or nothing.",
      default: undefined,
      tuned: true,
      choices: ["tide", "jumps", "nothing"],
      search: ["tide", "jumps", "nothing"],
    },
    memory: { ...memoryParameter(MEMORIES), default: undefined, tuned: true },
    ...samplingParameters({ optimism: DRIFT_OPTIMISM, width: DRIFT_WIDTH }),
  },
  model: ({ memory = 0, shared }) => ratesModel({ memory, tide: shared === "tide" }, shared === "jumps"),
  explore: sample,
  suits: (facts, { memory = 0, shared }) => creditOf(facts, memory, shared),
};
