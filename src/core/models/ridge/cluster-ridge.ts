import { type Entry, NO_ROW } from "../../catalogue.ts";
import { EMPTY_VECTOR } from "../../features/vector.ts";
import type { Estimates, Example, Model, ModelRecipe, Past, World } from "../model.ts";
import { SEATS } from "../sizes.ts";
import { type RidgeState, ridgeModel } from "./ridge.ts";

interface State {
  readonly arms: RidgeState;
  readonly pooled: RidgeState;
  /** The cluster in each seat of the pooled regression, or null. */
  readonly names: (string | null)[];
}

export interface ClusterRidge extends Model {
  /** Whether the arm's cluster has a regression: the first SEATS clusters do. */
  isPooled(arm: Entry): boolean;
  /** Estimates for the clusters of these arms, in the present context. */
  estimateClusters(arms: readonly Entry[], into: Pick<Estimates, "mean" | "deviation">): void;
}

/** One ridge regression for each arm, and one for each cluster that learns from all its arms. */
export function clusterRidgeModel(ridge: number | undefined): ModelRecipe<State, ClusterRidge> {
  const recipe = ridgeModel({ ridge });
  return {
    key: `clusters of ${recipe.key}`,
    takesTotals: true,
    start: () => ({ arms: recipe.start(), pooled: recipe.start(), names: [] }),
    open(state, world) {
      const { names } = state;
      const seats = new Map(names.map((name, seat) => [name, seat]));
      const seatOf = ({ arm: { cluster } }: Entry): number => (cluster === undefined ? -1 : (seats.get(cluster) ?? -1));
      const arms = recipe.open(state.arms, world);
      const pooled = recipe.open(state.pooled, Object.create(world, { seatOf: { value: seatOf } }) as World);
      const forPool = (example: Example): Example => ({
        ...example,
        arm: { ...example.arm, row: NO_ROW },
        armFeatures: EMPTY_VECTOR,
      });

      function seat(cluster: string): void {
        if (seats.has(cluster)) return;
        const place = names.length < SEATS ? names.length : names.indexOf(null);
        if (place < 0) return;
        names[place] = cluster;
        seats.set(cluster, place);
      }

      return {
        setContext(context) {
          arms.setContext(context);
          pooled.setContext(context);
        },
        estimate: (lineup, into) => arms.estimate(lineup, into),
        isPooled: (arm) => seatOf(arm) >= 0,
        estimateClusters: (members, into) =>
          pooled.estimate(
            { arms: members, seats: members.map(seatOf), features: members.map(() => EMPTY_VECTOR) },
            into,
          ),
        learn(examples, lesson) {
          arms.learn(examples, lesson);
          for (const { arm } of examples) if (arm.arm.cluster !== undefined) seat(arm.arm.cluster);
          const past: Past = { length: lesson.past.length, peek: (i) => forPool(lesson.past.peek(i)) };
          pooled.learn(examples.map(forPool), { ...lesson, past });
        },
        forget(reassigned) {
          arms.forget(reassigned);
          // A cluster that has lost all its arms gives up its seat when an arm's seat next changes hands.
          const live =
            reassigned.seats.length > 0 && names.length === SEATS
              ? new Set(world.catalogue.entries.map(({ arm }) => arm.cluster))
              : undefined;
          const freed = live ? names.flatMap((name, place) => (name === null || live.has(name) ? [] : place)) : [];
          for (const place of freed) {
            seats.delete(names[place]);
            names[place] = null;
          }
          pooled.forget({ ...reassigned, seats: freed, armColumns: [] });
        },
      };
    },
  };
}
