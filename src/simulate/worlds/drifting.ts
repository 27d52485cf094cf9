import { clamp } from "../../core/maths.ts";
import { numberedArms, shifted, times, type WorldMaker } from "../world.ts";

interface Spread {
  readonly arms: number;
  /** The typical click rate, and the standard deviation of the arms' log-odds around it. */
  readonly rate: number;
  readonly spread: number;
  readonly rounds: number;
}

/** Every `every` rounds, the oldest arm gives way to a new one. */
export function churn({ arms: count, rate, spread, every, rounds }: Spread & { every: number }): WorldMaker {
  return (random) => {
    const newRate = (): number => shifted(rate, spread * random.normal());
    let arms = numberedArms(count);
    let means = times(count, newRate);
    let due = every;
    return {
      arms,
      rounds,
      visit: () => ({ means }),
      renew(round) {
        if (round < due) return undefined;
        for (; due <= round; due += every) {
          arms = arms.slice(1).concat({ id: `new${due}` });
          means = means.slice(1).concat(newRate());
        }
        return arms;
      },
    };
  };
}

/** Each arm's log-odds wander around the typical rate, and forget where they were in about `memory` rounds. */
export function wandering({ arms, rate, spread, memory, rounds }: Spread & { memory: number }): WorldMaker {
  const persistence = 1 - 1 / memory;
  const step = spread * Math.sqrt(1 - persistence ** 2);
  return (random) => {
    const shifts = times(arms, () => spread * random.normal());
    return {
      arms: numberedArms(arms),
      rounds,
      visit() {
        for (let arm = 0; arm < arms; arm++) shifts[arm] = persistence * shifts[arm] + step * random.normal();
        return { means: shifts.map((shift) => shifted(rate, shift)) };
      },
    };
  };
}

/** The arms trade click rates without warning, every `every` rounds. */
export function switching(settings: { rates: readonly number[]; every: number; rounds: number }): WorldMaker {
  const { rates, every, rounds } = settings;
  return (random) => {
    let means = rates;
    return {
      arms: numberedArms(rates.length),
      rounds,
      visit(round) {
        if (round % every === 0) means = random.shuffled(rates);
        return { means };
      },
    };
  };
}

/** All rates swell and shrink together by a factor of `swing`, so an arm shown at high tide looks better than it is. */
export function tides(settings: {
  rates: readonly number[];
  swing: number;
  period: number;
  rounds: number;
}): WorldMaker {
  const { swing, period, rounds } = settings;
  return (random) => {
    const rates = random.shuffled(settings.rates);
    const start = random.uniform();
    return {
      arms: numberedArms(rates.length),
      rounds,
      visit(round) {
        const tide = swing ** Math.sin(2 * Math.PI * (start + round / period));
        return { means: rates.map((rate) => rate * tide) };
      },
    };
  };
}

/** Where its rewards are cut off. A σ of 0.5 or less almost never gets there. */
export const AUTOREGRESSIVE_REACH = 3;

/**
 * The world of Chen, Golrezaei and Bouneffouf's AR2: an arm pays its mean plus noise of deviation σ, and its next
 * mean is α times that, kept within ±1.
 */
export function autoregressive(settings: {
  alphas: readonly number[];
  sigmas: readonly number[];
  rounds: number;
}): WorldMaker {
  const { alphas, sigmas, rounds } = settings;
  const within = (limit: number, value: number): number => clamp(value, -limit, limit);
  return (random) => {
    let latest = alphas.map(() => 2 * random.uniform() - 1);
    const paid: number[][] = [];
    return {
      arms: numberedArms(alphas.length),
      rounds,
      reward: { min: -AUTOREGRESSIVE_REACH, max: AUTOREGRESSIVE_REACH },
      visit(round) {
        const means = latest.map((reward, arm) => within(1, alphas[arm] * reward));
        latest = means.map((mean, arm) => within(AUTOREGRESSIVE_REACH, mean + sigmas[arm] * random.normal()));
        paid[round] = latest;
        return { means };
      },
      draw: (_mean, index, round) => paid[round][index],
    };
  };
}
