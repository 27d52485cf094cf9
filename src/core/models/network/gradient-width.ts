import type { Vector } from "../../features/vector.ts";
import { grown } from "../../maths.ts";
import type { ModelRecipe } from "../model.ts";
import { rewardVariance } from "../rewards.ts";
import { type Layers, Pass, ROW } from "./layers.ts";
import { networkModel } from "./network.ts";

const network: ModelRecipe<{ readonly deciding: Layers }> = networkModel(false);
/** λ: what each output weight's precision starts from. */
const RIDGE = 1;

interface State {
  readonly network: { readonly deciding: Layers };
  /** For each seat, the diagonal of Σggᵀ over its output weights. */
  squares: Float64Array;
}

/**
 * The network, with NeuralUCB's width √(gᵀZ⁻¹g) as its deviation. Z is diagonal, as is usual, and g is the gradient in
 * the arm's output weights only, which is the hidden layer's activity: a context that lights unfamiliar units is uncertain.
 */
export const gradientWidthModel: ModelRecipe<State> = {
  key: "network with gradient widths",
  costly: true,
  start: () => ({ network: network.start(), squares: new Float64Array(0) }),
  publish: (state) => ({ ...state, network: network.publish?.(state.network) ?? state.network }),
  open(state, world) {
    const inner = network.open(state.network, world);
    const pass = new Pass();
    const squared = new Float64Array(ROW);
    const look = (context: Vector): void => {
      pass.forward(state.network.deciding, context);
      for (let j = 0; j < ROW; j++) squared[j] = pass.activity(j) ** 2;
    };
    return {
      setContext(context) {
        inner.setContext?.(context);
        look(context);
      },
      estimate(lineup, into) {
        inner.estimate(lineup, into);
        const noise = rewardVariance(world.rewards);
        const { squares } = state;
        lineup.seats.forEach((seat, i) => {
          // An arm with no seat has no output weights, and is as uncertain as a plain mean.
          let variance = seat < 0 ? ROW / (1 + into.count[i]) : 0;
          if (seat >= 0)
            for (let j = 0, at = seat * ROW; j < ROW; j++) variance += squared[j] / (RIDGE + (squares[at + j] ?? 0));
          into.deviation[i] = Math.sqrt(noise * variance);
        });
      },
      learn(examples, lesson) {
        inner.learn(examples, lesson);
        for (const { context, arm, weight } of examples) {
          const at = world.seatOf(arm) * ROW;
          if (at < 0) continue;
          look(context);
          state.squares = grown(state.squares, at + ROW);
          for (let j = 0; j < ROW; j++) state.squares[at + j] += weight * squared[j];
        }
      },
      forget(reassigned) {
        inner.forget?.(reassigned);
        for (const seat of reassigned.seats) state.squares.fill(0, seat * ROW, (seat + 1) * ROW);
      },
    };
  },
};
