import type { AutoReport, MachineReport } from "../../core/auto/report.ts";
import { plural } from "../../core/format.ts";
import { sum } from "../../core/maths.ts";
import type { Overview } from "../../insight/overview.ts";
import { count, wholePercent } from "../format.ts";
import { Chart } from "../parts/chart.tsx";
import { Figure, Meter } from "../parts/figures.tsx";
import { Badge, Card, Empty, type View } from "../parts/layout.tsx";

const STATUS = { active: undefined, resting: "resting", pruned: "ruled out" };

/** Only the leading branch starts open, as the whole tree can have hundreds of leaves. */
function Machine({ machine: { decides, options, converged } }: { machine: MachineReport }): View {
  const top = Math.max(...options.map(({ weight }) => weight));
  return (
    <div class="machine">
      <small>
        Chooses the{" "}
        {decides === "algorithm" ? (
          decides
        ) : (
          <>
            value of <code>{decides}</code>
          </>
        )}{" "}
        · {converged ? "settled" : "still comparing"}
      </small>
      {options.map(({ label, weight, status, next }) => {
        const line = (
          <>
            <span>
              {label} {STATUS[status] && <Badge>{STATUS[status]}</Badge>}
            </span>
            <Meter share={weight}>{wholePercent(weight)}</Meter>
          </>
        );
        return next ? (
          <details key={label} open={weight === top}>
            <summary class="branch">{line}</summary>
            <Machine machine={next} />
          </details>
        ) : (
          <div key={label} class="branch">
            {line}
          </div>
        );
      })}
    </div>
  );
}

function Weights({ history: { algorithms, points } }: { history: AutoReport["history"] }): View {
  if (points.length < 2) return <Empty>This fills in as rewards arrive.</Empty>;
  const lines = [...new Set(algorithms)].map((label) => ({
    label,
    values: points.map(({ weights }) => sum(weights.filter((_, path) => algorithms[path] === label))),
  }));
  return (
    <Chart
      label="Weight of each algorithm over time"
      stacked
      format={wholePercent}
      describeX={(value) => `after ${plural(Math.round(value), "decision")}`}
      x={points.map(({ observations }) => observations)}
      lines={lines.filter(({ values }) => values.some(Boolean))}
    />
  );
}

export function Policy({ scenario: { name, learner } }: { scenario: Overview }): View {
  const { auto, leader, observations, features } = learner;
  const [algorithm, ...parameters] = leader.split(" ");
  return (
    <>
      <dl class="card figures">
        <Figure label={auto ? "Leading algorithm" : "Algorithm"} value={algorithm}>
          {parameters.join(", ")}
        </Figure>
        {auto && (
          <Figure label="Convergence" value={auto.converged ? "Converged" : "Still comparing"}>
            {auto.converged ? "It still watches for change." : "Traffic is shared while the evidence comes in."}
          </Figure>
        )}
        <Figure label="Learned from" value={count(observations)}>
          decisions
        </Figure>
        <Figure label="Features" value={count(features.context + features.arms)}>
          {features.context} of visitors, {features.arms} of arms
        </Figure>
      </dl>
      {auto ? (
        <div class="pair uneven">
          <Card title="Weights over time" note="Each algorithm's share of traffic, by the decisions learned from.">
            <Weights history={auto.history} />
          </Card>
          <Card
            title="The auto-pilot's tree"
            note="It picks an algorithm, then each of its parameters. Every branch learns from every reward."
          >
            <Machine machine={auto.tree} />
          </Card>
        </div>
      ) : (
        <div class="card">
          <Empty>
            This scenario runs one algorithm. Switch to the auto-pilot in{" "}
            <a href={`#/scenarios/${name}/settings`}>settings</a> to let several compete.
          </Empty>
        </div>
      )}
    </>
  );
}
