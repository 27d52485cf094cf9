import type { SharedWorld } from "../learning/world.ts";
import type { Example } from "../models/model.ts";
import { totalsOf } from "../models/totals.ts";
import { Forecasts } from "./forecasts.ts";
import { type Machine, type MachineState, MOST_BEHIND, REPLAY_MEMORY, type Team } from "./machine.ts";
import { type Replayed, replayEach } from "./replay.ts";

/**
 * A model's old predictions fade over this many observations, so that one which is behind gets tested again; or over
 * half of the scenario's life, so that faint signals can add up.
 */
const FORECAST_MEMORY = 30_000;
/** The arms that replays may score for each observation, and more while data are scarce. */
const REPLAY_WORK = 8;
const EARLY_REPLAY_WORK = 20_000;
/** Caps importance weights. */
const LEAST_PROBABILITY = 0.02;
/**
 * Predictions are only tested on the arms that were chosen. When a leader reads the context well those nearly always
 * pay, and a crude model predicts them just as well. So a model that rewards have put far behind also loses this
 * share of the log-likelihood that the leader expects it to lose on its own choices, up to this many of them. Small
 * risks are left for rewards to settle.
 */
const RISK_SHARE = 0.4;
const RISK_CHOICES = 100;
const SMALL_RISK = 0.01;

function leaderOf(teams: readonly Team[]): number {
  return teams.reduce((best, { record }, i) => (record.score > teams[best].record.score ? i : best), 0);
}

function scoreForecasts(
  examples: readonly Example[],
  teams: readonly Team[],
  world: SharedWorld,
  state: MachineState,
): void {
  const forecasts = new Forecasts(examples, world);
  const verdicts = teams.map(({ model }) => forecasts.judge(model));
  const count = totalsOf(examples).weight;
  const leader = verdicts[leaderOf(teams)];
  const share = Math.min(1, count / Math.min(500, world.rewards.count / 4));
  if (count > 0) state.noise += share * (leader.variance / count - state.noise);
  const kept = Math.exp(-count / Math.max(FORECAST_MEMORY, world.rewards.count / 2));
  const seesContext = teams[leaderOf(teams)].model.setContext !== undefined;
  const risks = teams.map(({ record: { risk } }) =>
    seesContext && risk > 0 ? Math.max(0, risk ** 2 / (2 * (state.noise + risk ** 2 / 4)) - SMALL_RISK) : 0,
  );
  const scores = teams.map(({ record: { score } }, i) => {
    const beaten = Math.min(1, (score / MOST_BEHIND) ** 2);
    return kept * score - (verdicts[i].loss - leader.loss) - RISK_SHARE * beaten * count * risks[i];
  });
  const top = Math.max(...scores);
  teams.forEach(({ record }, i) => {
    record.score = Math.max(scores[i] - top, -MOST_BEHIND - RISK_CHOICES * risks[i]);
  });
}

/** What a team's middle path would earn if the arms' rates were `mean`. */
function earnings({ chances }: Replayed, mean: readonly number[]): number {
  const chance = chances[chances.length >> 1];
  let total = 0;
  for (let i = 0; i < chance.length; i++) total += chance[i] * mean[i];
  return total;
}

/**
 * Models are ranked by how well they predict rewards that they have not seen, which needs no importance weights.
 * Paths are ranked by a doubly robust estimate of what they earn and teach, beside their own model's best arm.
 */
export const evidence: Machine = {
  teach(examples, teams, world, state) {
    scoreForecasts(examples, teams, world, state);
    const leader = leaderOf(teams);
    const work = REPLAY_WORK + EARLY_REPLAY_WORK / (100 + world.rewards.count);
    replayEach(examples, teams, world, state, work, ({ weight, reward, probability }, chosen, replayed) => {
      const leading = earnings(replayed[leader], replayed[leader].mean);
      teams.forEach(({ paths, record }, team) => {
        record.risk += (leading - earnings(replayed[team], replayed[leader].mean) - record.risk) / 16;
        const { chances, mean, best, shortfalls } = replayed[team];
        const surprise = (reward - weight * mean[chosen]) / Math.max(probability, LEAST_PROBABILITY);
        const kept = 1 - weight / REPLAY_MEMORY;
        for (let i = 0; i < paths.length; i++) {
          const gain = (chances[i][chosen] - Number(chosen === best)) * surprise - weight * shortfalls[i];
          paths[i].gain = paths[i].gain * kept + gain;
          paths[i].variance = paths[i].variance * kept + gain * gain + weight * state.noise;
        }
      });
    });
  },
  score({ score }, { gain, variance }) {
    return variance > 0 ? score + (gain * Math.abs(gain)) / (2 * variance) : score;
  },
};
