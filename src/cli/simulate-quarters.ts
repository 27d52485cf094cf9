import { formatNumber, formatPercent } from "../core/format.ts";
import { sum } from "../core/maths.ts";
import { formatLift } from "../simulate/report.ts";
import { average, highest } from "../simulate/statistics.ts";
import { times, type Visit, type World } from "../simulate/world.ts";
import { formatTable } from "./print.ts";

const MOST_ARMS_SHOWN = 12;

interface Totals {
  decisions: number;
  reward: number;
  uniform: number;
  best: number;
  readonly shown: Map<string, number>;
}

/** Means per decision, over the decisions `from` to `to`. */
export type Period = Record<"from" | "to" | "reward" | "uniform" | "best", number>;

/** A run in four parts, which shows whether the service learned as it went. */
export class Quarters {
  readonly #world: World;
  readonly #totals: Totals[];
  readonly #armMeans: number[];

  constructor(world: World) {
    this.#world = world;
    this.#totals = times(Math.min(4, world.rounds), () => ({
      decisions: 0,
      reward: 0,
      uniform: 0,
      best: 0,
      shown: new Map(),
    }));
    this.#armMeans = world.arms.map(() => 0);
  }

  readonly add = (round: number, arm: string, mean: number, { means }: Visit): void => {
    const { rounds } = this.#world;
    const totals = this.#totals[Math.floor((round * this.#totals.length) / rounds)];
    totals.decisions++;
    totals.reward += mean;
    totals.uniform += average(means);
    totals.best += highest(means);
    totals.shown.set(arm, (totals.shown.get(arm) ?? 0) + 1);
    for (let i = 0; i < means.length; i++) this.#armMeans[i] += means[i] / rounds;
  };

  /** Those that have begun. */
  periods(): Period[] {
    return this.#totals.flatMap(({ decisions }, i) => (decisions > 0 ? this.#period(i, i + 1) : []));
  }

  whole(): Period {
    return this.#period(0, this.#totals.length);
  }

  /** The best first, each with its share of every quarter. */
  arms(): { id: string; mean: number; shares: number[] }[] {
    const sharesOf = (id: string): number[] =>
      this.#totals.map(({ shown, decisions }) => (shown.get(id) ?? 0) / decisions);
    return this.#world.arms
      .map(({ id }, i) => ({ id, mean: this.#armMeans[i], shares: sharesOf(id) }))
      .sort((a, b) => b.mean - a.mean);
  }

  tables(): string[] {
    const least = this.#world.reward?.min ?? 0;
    const cellsOf = ({ reward, uniform, best }: Period): (string | number)[] => [
      reward,
      uniform,
      best,
      formatLift(reward, uniform, least),
    ];
    const periods = this.periods().map((period) => [
      `${formatNumber(period.from)} to ${formatNumber(period.to)}`,
      ...cellsOf(period),
    ]);
    const arms = this.arms()
      .slice(0, MOST_ARMS_SHOWN)
      .map(({ id, mean, shares }) => [id, mean, ...shares.map((share) => formatPercent(share))]);
    return [
      formatTable(
        ["decisions", "reward", "uniform", "best arm", "over uniform"],
        [...periods, ["all", ...cellsOf(this.whole())]],
      ),
      formatTable(["arm", "true mean", ...periods.map((_, i) => `share in quarter ${i + 1}`)], arms),
    ];
  }

  #period(start: number, end: number): Period {
    const total = (field: Exclude<keyof Totals, "shown">, from = start): number =>
      sum(this.#totals.slice(from, end).map((totals) => totals[field]));
    const [decisions, to] = [total("decisions"), total("decisions", 0)];
    const [reward, uniform, best] = [total("reward"), total("uniform"), total("best")].map((each) => each / decisions);
    return { from: to - decisions + 1, to, reward, uniform, best };
  }
}
