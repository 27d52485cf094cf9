import { useState } from "preact/hooks";
import { sum } from "../../core/maths.ts";
import type { Glance } from "../../insight/overview.ts";
import type { Listed } from "../api.ts";
import { ago, count, rateFormat } from "../format.ts";
import { useData } from "../hooks.ts";
import { Sparkline } from "../parts/chart.tsx";
import { Table } from "../parts/figures.tsx";
import { Text } from "../parts/inputs.tsx";
import { Await, Badge, Page, type View } from "../parts/layout.tsx";
import { HealthBadge, LiftCell } from "../parts/status.tsx";
import { TemplateCards } from "./templates.tsx";

const SEARCH_FROM = 10;

function cellsOf(scenario: Listed<Glance>): (View | string)[] {
  const link = (
    <a class="name" href={`#/scenarios/${scenario.name}`}>
      {scenario.name}
    </a>
  );
  if (scenario.unavailable)
    return [
      link,
      "–",
      "–",
      "–",
      <Badge key="health" tone="bad">
        Not answering
      </Badge>,
    ];
  const { day, policy, lastDecision, lift, settings } = scenario;
  const decisions = sum(day.decisions);
  return [
    <span key="name">
      {link}
      <small>
        {policy === "auto" ? "Auto-pilot" : policy}
        {lastDecision && ` · last decision ${ago(lastDecision)}`}
      </small>
    </span>,
    <span key="traffic" class="traffic">
      {decisions > 0 && <Sparkline values={day.decisions} />}
      {count(decisions)}
    </span>,
    decisions > 0 ? rateFormat(settings.reward)(sum(day.reward) / decisions) : "–",
    settings.holdout === 0 && lift.holdout.decisions === 0 ? (
      <span key="lift" class="note">
        No holdout
      </span>
    ) : (
      <LiftCell key="lift" lift={lift} />
    ),
    <HealthBadge key="health" scenario={scenario} />,
  ];
}

function Welcome(): View {
  return (
    <>
      <div class="card welcome">
        <h2>Let your visitors decide what works</h2>
        <p>
          A scenario is one choice that your site makes, such as which cover or offer to show. List the options, say
          what counts as success, and paste a snippet. Traffic then moves to whatever does best.
        </p>
      </div>
      <h2>Start from a template</h2>
      <TemplateCards />
    </>
  );
}

export function ScenarioList(): View {
  const loaded = useData<{ scenarios: Listed<Glance>[] }>("/v1/scenarios", 10);
  const [search, setSearch] = useState("");
  const matches = ({ name }: { name: string }): boolean => name.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <Page
      title="Scenarios"
      actions={
        <a class="button primary" href="#/new">
          New scenario
        </a>
      }
    >
      <Await loaded={loaded}>
        {({ scenarios }) =>
          scenarios.length === 0 ? (
            <Welcome />
          ) : (
            <div class="card">
              {scenarios.length >= SEARCH_FROM && (
                <Text label="Search" type="search" value={search} onChange={setSearch} />
              )}
              <Table
                head={["Scenario", "Decisions, 24 h#", "Reward rate, 24 h#", "Lift over holdout#", "Health"]}
                rows={scenarios.filter(matches).map((scenario) => ({ key: scenario.name, cells: cellsOf(scenario) }))}
              />
            </div>
          )
        }
      </Await>
    </Page>
  );
}
