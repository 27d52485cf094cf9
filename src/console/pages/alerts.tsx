import type { Alert } from "../../monitor/alert.ts";
import { useData } from "../hooks.ts";
import { Await, Card, Empty, Page, type View } from "../parts/layout.tsx";
import { AlertTable } from "../parts/status.tsx";
import { Webhooks } from "./webhooks.tsx";

const MOST_SHOWN = 100;

export function AlertsPage(): View {
  const firingFirst = (a: Alert, b: Alert): number => Number(Boolean(a.ended)) - Number(Boolean(b.ended));
  return (
    <Page
      title="Alerts"
      note="Every scenario with traffic checks itself each five minutes, whether or not anyone is looking."
    >
      <Card title="Recent alerts">
        <Await loaded={useData<{ alerts: Alert[] }>("/v1/alerts", 30)}>
          {({ alerts }) =>
            alerts.length > 0 ? (
              <AlertTable alerts={alerts.toSorted(firingFirst).slice(0, MOST_SHOWN)} />
            ) : (
              <Empty>No alerts have been raised.</Empty>
            )
          }
        </Await>
      </Card>
      <Webhooks />
    </Page>
  );
}
