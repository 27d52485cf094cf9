import { plural } from "../../core/format.ts";
import type { Lift } from "../../core/lift.ts";
import type { Glance } from "../../insight/overview.ts";
import { type Alert, MONITOR_TITLES } from "../../monitor/alert.ts";
import { ago, liftRange, moment, signedPercent, span } from "../format.ts";
import { Table } from "./figures.tsx";
import { Badge, type View } from "./layout.tsx";

const QUIET_MS = 86_400_000;

export function HealthBadge({ scenario: { alerts, lastDecision, settings } }: { scenario: Glance }): View {
  if (alerts.length > 0)
    return (
      <Badge tone="bad">{alerts.length > 1 ? plural(alerts.length, "alert") : MONITOR_TITLES[alerts[0].monitor]}</Badge>
    );
  if (!lastDecision) return <Badge>Waiting for traffic</Badge>;
  if (settings.serve === "control") return <Badge tone="warn">Control only</Badge>;
  return Date.now() - Date.parse(lastDecision) > QUIET_MS ? <Badge>Idle</Badge> : <Badge tone="good">Healthy</Badge>;
}

/** A lift that could still be luck is shown as a range alone, so that nobody quotes it. */
export function LiftCell({ lift }: { lift: Lift }): View {
  if (lift.verdict === "too-little-data") return <span class="note">Too little data</span>;
  const size = lift.estimate === null ? lift.verdict : signedPercent(lift.estimate);
  return (
    <span>
      {lift.verdict === "unclear" ? (
        "Not clear yet"
      ) : (
        <strong class={lift.verdict === "better" ? "up" : "down"}>{size}</strong>
      )}
      <small>{liftRange(lift)}</small>
    </span>
  );
}

export function AlertTable({ alerts }: { alerts: readonly Alert[] }): View {
  const rows = alerts.map(({ id, scenario, monitor, message, started, ended }) => ({
    key: id,
    cells: [
      <span key="what">
        <strong>{MONITOR_TITLES[monitor]}</strong>
        <small class="prose">{message}</small>
      </span>,
      <a key="where" href={`#/scenarios/${scenario}/health`}>
        {scenario}
      </a>,
      <time key="when" title={moment(started)}>
        {ago(started)}
      </time>,
      ended ? (
        <Badge key="state">Ended after {span((Date.parse(ended) - Date.parse(started)) / 1000)}</Badge>
      ) : (
        <Badge key="state" tone="bad">
          Firing
        </Badge>
      ),
    ],
  }));
  return <Table head={["Alert", "Scenario", "Started", "State"]} rows={rows} />;
}
