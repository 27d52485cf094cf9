import { useState } from "preact/hooks";
import { sum } from "../../core/maths.ts";
import type { Overview } from "../../insight/overview.ts";
import type { Range, Series } from "../../insight/series.ts";
import { scenarioPath } from "../../remote/service.ts";
import { rateFormat, wholePercent } from "../format.ts";
import { useData } from "../hooks.ts";
import { Chart, type Line } from "../parts/chart.tsx";
import { Switcher } from "../parts/inputs.tsx";
import { Await, Card, Empty, type View } from "../parts/layout.tsx";

const RANGE_LABELS: Record<Range, string> = { hour: "Hour", day: "Day", week: "Week", month: "Month", all: "All" };
const STEADY_DECISIONS = 400;
const FEWEST_DECISIONS = 20;

/** Each point reaches back until it has enough decisions to be steady, or a quarter of the chart. */
function rates(rewards: readonly number[], decisions: readonly number[]): (number | null)[] {
  return decisions.map((own, at) => {
    let [reward, count] = [0, 0];
    for (let back = at; back >= Math.max(0, at - decisions.length / 4) && count < STEADY_DECISIONS; back--) {
      reward += rewards[back];
      count += decisions[back];
    }
    return own > 0 && count >= FEWEST_DECISIONS ? reward / count : null;
  });
}

function rateLines({ decisions, reward, holdout }: Series): Line[] {
  const less = (all: number[], held: number[]): number[] => all.map((value, at) => value - held[at]);
  const lines = [
    { label: "Policy", values: rates(less(reward, holdout.reward), less(decisions, holdout.decisions)) },
    { label: "Holdout", values: rates(holdout.reward, holdout.decisions), muted: true },
  ];
  return lines.filter(({ values }) => values.some((value) => value !== null));
}

function shareLines({ decisions, arms }: Series): Line[] {
  const shares = (counts: readonly number[]): (number | null)[] =>
    counts.map((value, at) => (decisions[at] > 0 ? value / decisions[at] : null));
  const rest = decisions.map((all, at) => all - sum(arms.map((arm) => arm.decisions[at])));
  const lines = arms.map(({ id, decisions }) => ({ label: id, values: shares(decisions) }));
  return sum(rest) > 0 ? [...lines, { label: "Other arms", values: shares(rest), muted: true }] : lines;
}

export function Trends({ scenario: { name, settings } }: { scenario: Overview }): View {
  const [range, setRange] = useState<Range>("all");
  const loaded = useData<Series>(scenarioPath(name, `/timeline?range=${range}`), 3);
  const thin = <Empty>There is too little traffic in this period to draw.</Empty>;
  return (
    <Await loaded={loaded}>
      {(series) => {
        const lines = rateLines(series);
        const drawable = series.decisions.filter(Boolean).length > 1;
        const open =
          settings.reward.windowSeconds > series.stepSeconds ? " The latest points are still collecting rewards." : "";
        return (
          <div class="pair">
            <Card
              title="Reward rate"
              note={`Against the holdout, smoothed.${open}`}
              actions={<Switcher label="Period" options={RANGE_LABELS} value={range} onChange={setRange} />}
            >
              {drawable && lines.length > 0 ? (
                <Chart
                  label="Reward rate over time"
                  x={series.times}
                  lines={lines}
                  format={rateFormat(settings.reward)}
                />
              ) : (
                thin
              )}
            </Card>
            <Card title="Traffic share" note="How often each arm was shown.">
              {drawable ? (
                <Chart
                  label="Traffic share over time"
                  stacked
                  x={series.times}
                  lines={shareLines(series)}
                  format={wholePercent}
                />
              ) : (
                thin
              )}
            </Card>
          </div>
        );
      }}
    </Await>
  );
}
