import { groupsOf } from "../group.ts";
import { sum } from "../maths.ts";
import type { AutoReport, MachineReport, OptionReport } from "./report.ts";
import type { Leaf } from "./tree.ts";

/** The leaves' weights over time, evenly spaced. When it is full, every other point goes. */
export interface Chronicle {
  points: { observations: number; weights: Float32Array }[];
  spacing: number;
}

const MOST_POINTS = 96;
/** A machine has converged when its weights stayed this close to their present values through the last quarter. */
const SETTLED_DISTANCE = 0.15;
const LEAST_OBSERVATIONS = 1000;

export function newChronicle(): Chronicle {
  return { points: [], spacing: 50 };
}

export function record(chronicle: Chronicle, observations: number, weights: () => readonly number[]): void {
  const last = chronicle.points.at(-1);
  if (last && observations - last.observations < chronicle.spacing) return;
  chronicle.points.push({ observations, weights: Float32Array.from(weights()) });
  if (chronicle.points.length <= MOST_POINTS) return;
  chronicle.points = chronicle.points.filter((_, i) => i % 2 === 0);
  chronicle.spacing = (observations - chronicle.points[0].observations) / (chronicle.points.length - 1);
}

export interface Standing {
  readonly leaf: Leaf;
  /** Its place in a point's weights. */
  readonly index: number;
  readonly weight: number;
  readonly status: OptionReport["status"];
}

const rounded = (weight: number): number => Math.round(weight * 1e4) / 1e4;

function sharesAmong(options: readonly Standing[][], weightOf: (standing: Standing) => number): number[] {
  const weights = options.map((option) => sum(option.map(weightOf)));
  const total = sum(weights);
  return weights.map((weight) => (total > 0 ? weight / total : 0));
}

function machineOf(standings: readonly Standing[], depth: number, recent: readonly Float32Array[]): MachineReport {
  const options = groupsOf(standings, ({ leaf }) => leaf.steps[depth].label);
  const now = sharesAmong(options, ({ weight }) => weight);
  const distance = (weights: Float32Array): number =>
    sum(sharesAmong(options, ({ index }) => weights[index]).map((share, i) => Math.abs(share - now[i]))) / 2;
  return {
    decides: standings[0].leaf.steps[depth].decides,
    converged: recent.length > 1 && sum(now) > 0 && recent.every((weights) => distance(weights) <= SETTLED_DISTANCE),
    options: options.map((option, i) => {
      const status = (["active", "resting"] as const).find((each) => option.some((one) => one.status === each));
      const { steps } = option[0].leaf;
      const report: OptionReport = { label: steps[depth].label, weight: rounded(now[i]), status: status ?? "pruned" };
      return status && steps.length > depth + 1 ? { ...report, next: machineOf(option, depth + 1, recent) } : report;
    }),
  };
}

function leadingPathConverged({ converged, options }: MachineReport): boolean {
  const { next } = options.reduce((best, option) => (option.weight > best.weight ? option : best));
  return converged && (!next || leadingPathConverged(next));
}

export function autoReport(standings: readonly Standing[], { points }: Chronicle, observations: number): AutoReport {
  const start = points.at(0)?.observations ?? observations;
  const from = observations - start < LEAST_OBSERVATIONS ? Infinity : observations - (observations - start) / 4;
  const recent = points.filter((point) => point.observations >= from).map(({ weights }) => weights);
  const tree = machineOf(standings, 0, recent);
  const families = groupsOf(standings, ({ leaf }) => leaf.family).filter((family) =>
    points.some(({ weights }) => family.some(({ index }) => weights[index] > 0.001)),
  );
  return {
    tree,
    converged: leadingPathConverged(tree),
    history: {
      paths: families.map(([{ leaf }]) => leaf.family),
      algorithms: families.map(([{ leaf }]) => leaf.steps[0].label),
      points: points.map((point) => ({
        observations: Math.round(point.observations),
        weights: sharesAmong(families, ({ index }) => point.weights[index]).map(rounded),
      })),
    },
  };
}
