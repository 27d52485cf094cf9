import { plural } from "../../core/format.ts";
import type { Overview } from "../../insight/overview.ts";
import { MONITOR_TITLES } from "../../monitor/alert.ts";
import { scenarioPath } from "../../remote/service.ts";
import { ago, wholePercent } from "../format.ts";
import { useData } from "../hooks.ts";
import { Await, Notice, Page, type View } from "../parts/layout.tsx";
import { HealthBadge } from "../parts/status.tsx";
import { Install } from "../setup/install.tsx";
import { Arms } from "./arms.tsx";
import { Data } from "./data.tsx";
import { Health } from "./health.tsx";
import { Inspect } from "./inspect.tsx";
import { Policy } from "./policy.tsx";
import { Segments } from "./segments.tsx";
import { Settings } from "./settings.tsx";
import { Trends } from "./trends.tsx";
import { Verdict } from "./verdict.tsx";

function Results({ scenario }: { scenario: Overview }): View {
  return (
    <>
      <Verdict scenario={scenario} />
      {scenario.decisions > 0 && <Trends scenario={scenario} />}
      <Arms scenario={scenario} />
      {scenario.learned > 0 && <Segments scenario={scenario} />}
    </>
  );
}

const TABS = [
  { id: "results", label: "Results", Body: Results },
  { id: "policy", label: "Policy", Body: Policy },
  { id: "health", label: "Health", Body: Health },
  { id: "inspect", label: "Inspect", Body: Inspect },
  { id: "data", label: "Data", Body: Data },
  { id: "install", label: "Install", Body: Install },
  { id: "settings", label: "Settings", Body: Settings },
];

function factsOf({ armCount, itemCount, policy, settings, lastDecision }: Overview): string {
  const arms = plural(armCount, "arm") + (itemCount > 0 ? ` for ${plural(itemCount, "item")}` : "");
  const holdout = settings.holdout > 0 ? `${wholePercent(settings.holdout)} holdout` : "no holdout";
  return [
    arms,
    policy === "auto" ? "auto-pilot" : policy,
    holdout,
    ...(lastDecision ? [`last decision ${ago(lastDecision)}`] : []),
  ].join(" · ");
}

function Warnings({ scenario: { name, alerts, settings, pinned } }: { scenario: Overview }): View {
  return (
    <>
      {alerts.map(({ id, monitor, message }) => (
        <Notice key={id} tone="bad">
          <strong>{MONITOR_TITLES[monitor]}.</strong> {message}
        </Notice>
      ))}
      {settings.serve === "control" && (
        <Notice tone="warn">
          <strong>Everyone gets the control.</strong> Switch the policy back on in{" "}
          <a href={`#/scenarios/${name}/settings`}>settings</a>.
        </Notice>
      )}
      {pinned > 0 && (
        <Notice tone="warn">
          <strong>{plural(pinned, "arm")} pinned.</strong> Outside the holdout, a pinned arm is shown in place of the
          policy's choice.
        </Notice>
      )}
    </>
  );
}

export function ScenarioPage({ name, tab }: { name: string; tab?: string }): View {
  const loaded = useData<Overview>(scenarioPath(name, "/overview"), 3);
  const current = TABS.find(({ id }) => id === tab) ?? TABS[0];
  return (
    <Page
      title={name}
      note={loaded.data && factsOf(loaded.data)}
      actions={loaded.data && <HealthBadge scenario={loaded.data} />}
    >
      <nav class="tabs" aria-label="Scenario">
        {TABS.map(({ id, label }) => (
          <a key={id} href={`#/scenarios/${name}/${id}`} aria-current={id === current.id ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <Await loaded={loaded}>
        {(scenario) => (
          <>
            <Warnings scenario={scenario} />
            <current.Body scenario={scenario} />
          </>
        )}
      </Await>
    </Page>
  );
}
