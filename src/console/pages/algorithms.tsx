import { sum } from "../../core/maths.ts";
import type { PolicyDescription } from "../../core/policies/registry.ts";
import type { Algorithms } from "../../insight/overview.ts";
import type { Listed } from "../api.ts";
import { count, wholePercent } from "../format.ts";
import { useData } from "../hooks.ts";
import { Meter, Table } from "../parts/figures.tsx";
import { Await, Badge, Card, Empty, Page, type View } from "../parts/layout.tsx";
import { LiftCell } from "../parts/status.tsx";

const STATUS = { fixed: "Set by the owner", active: "Competing", resting: "Resting", pruned: "Ruled out" };

type Use = Algorithms["algorithms"][number] & {
  readonly scenario: Algorithms & { name: string };
  readonly leads: boolean;
};

function usesOf(scenarios: readonly Listed<Algorithms>[]): Use[] {
  return scenarios.flatMap((scenario) => {
    if (scenario.unavailable) return [];
    const top = Math.max(...scenario.algorithms.map(({ weight }) => weight));
    return scenario.algorithms.map((use) => ({
      ...use,
      scenario,
      leads: use.weight === top && scenario.observations > 0,
    }));
  });
}

function Algorithm({ policy, uses }: { policy: PolicyDescription; uses: readonly Use[] }): View {
  const rows = uses
    .toSorted((a, b) => b.weight - a.weight)
    .map(({ scenario, weight, status, leads }) => ({
      key: scenario.name,
      cells: [
        <a key="name" href={`#/scenarios/${scenario.name}/policy`}>
          {scenario.name}
        </a>,
        leads && status === "active" ? (
          <Badge key="status" tone="good">
            Leading
          </Badge>
        ) : (
          <Badge key="status">{STATUS[status]}</Badge>
        ),
        <Meter key="weight" share={weight}>
          {wholePercent(weight)}
        </Meter>,
        count(scenario.observations),
        <LiftCell key="lift" lift={scenario.lift} />,
      ],
    }));
  return (
    <details class="algorithm">
      <summary>
        <span>
          <strong>{policy.name}</strong>
          <small>{policy.summary}</small>
        </span>
        <span>
          Leads in {uses.filter(({ leads }) => leads).length} of {uses.length}
        </span>
        <Meter share={meanWeight(uses)}>{wholePercent(meanWeight(uses))}</Meter>
      </summary>
      <Table head={["Scenario", "Status", "Share of traffic", "Learned from#", "Scenario's lift#"]} rows={rows} />
    </details>
  );
}

function meanWeight(uses: readonly Use[]): number {
  return sum(uses.map(({ weight }) => weight)) / uses.length;
}

export function AlgorithmsPage(): View {
  const policies = useData<{ policies: PolicyDescription[] }>("/v1/policies", 0).data?.policies ?? [];
  return (
    <Page title="Algorithms" note="How each algorithm is doing across all scenarios.">
      <Await loaded={useData<{ scenarios: Listed<Algorithms>[] }>("/v1/algorithms", 30)}>
        {({ scenarios }) => {
          const all = usesOf(scenarios);
          const groups = policies.map((policy) => ({
            policy,
            uses: all.filter(({ name }) => name.split(" ")[0] === policy.name),
          }));
          const used = groups
            .filter(({ uses }) => uses.length > 0)
            .sort((a, b) => meanWeight(b.uses) - meanWeight(a.uses));
          const unused = groups.filter(({ policy, uses }) => uses.length === 0 && policy.name !== "auto");
          return (
            <>
              <Card
                title="In use"
                note="With its mean share of traffic in the scenarios that run it. Open one to see each scenario."
              >
                {used.length > 0 ? (
                  <div>
                    {used.map((group) => (
                      <Algorithm key={group.policy.name} {...group} />
                    ))}
                  </div>
                ) : (
                  <Empty>No scenario is running yet.</Empty>
                )}
              </Card>
              <Card title="Also available">
                <Table
                  head={["Algorithm", "What it does"]}
                  rows={unused.map(({ policy: { name, summary } }) => ({
                    key: name,
                    cells: [
                      <strong key="name" class="whole">
                        {name}
                      </strong>,
                      summary,
                    ],
                  }))}
                />
              </Card>
            </>
          );
        }}
      </Await>
    </Page>
  );
}
