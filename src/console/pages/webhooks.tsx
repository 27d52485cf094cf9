import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import { MONITOR_TITLES, type MonitorName } from "../../monitor/alert.ts";
import type { WebhookListing } from "../../monitor/webhook.ts";
import { change } from "../api.ts";
import { ago, sentence } from "../format.ts";
import { useAction, useData } from "../hooks.ts";
import { Code } from "../parts/code.tsx";
import { Confirm, Dialog } from "../parts/dialog.tsx";
import { Table } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Check, Text } from "../parts/inputs.tsx";
import { Await, Badge, Card, Empty, Problem, type View } from "../parts/layout.tsx";
import { typedList } from "../typed.ts";

function NewWebhook({ onClose }: { onClose(): void }): View {
  const [url, setUrl] = useState("");
  const [scenarios, setScenarios] = useState("");
  const [mute, setMute] = useState<MonitorName[]>([]);
  const [secret, setSecret] = useState<string>();
  const add = async (): Promise<void> => {
    const names = typedList(scenarios);
    const body = { url, mute, scenarios: names.length > 0 ? names : undefined };
    setSecret((await change<{ secret: string }>("POST", "/v1/webhooks", body)).secret);
  };
  return (
    <Dialog title={secret ? "Webhook added" : "Add a webhook"} onClose={onClose}>
      {secret ? (
        <Form submit="Done" onSubmit={onClose}>
          <p>
            Messages are signed with this secret. Slack does not need it. If your own server will check them, copy it
            now: it is not shown again.
          </p>
          <Code text={secret} />
        </Form>
      ) : (
        <Form submit="Add" onSubmit={add}>
          <Text
            label="Address"
            type="url"
            required
            placeholder="https://hooks.slack.com/services/…"
            value={url}
            onChange={setUrl}
          />
          <Text
            label="Scenarios"
            placeholder="All"
            hint="Names with commas between them, or empty for all."
            value={scenarios}
            onChange={setScenarios}
          />
          <fieldset class="checks">
            <legend>Send</legend>
            {(Object.keys(MONITOR_TITLES) as MonitorName[]).map((monitor) => (
              <Check
                key={monitor}
                label={MONITOR_TITLES[monitor]}
                value={!mute.includes(monitor)}
                onChange={(on) => setMute(on ? mute.filter((other) => other !== monitor) : [...mute, monitor])}
              />
            ))}
          </fieldset>
        </Form>
      )}
    </Dialog>
  );
}

export function Webhooks(): View {
  const [adding, setAdding] = useState(false);
  const { error, busy, run } = useAction();
  const cellsOf = ({ id, host, scenarios, mute, last }: WebhookListing): (View | string)[] => [
    <strong key="host">{host}</strong>,
    `${scenarios?.join(", ") ?? "All scenarios"}${mute.length > 0 ? `, with ${plural(mute.length, "monitor")} muted` : ""}`,
    last ? (
      <span key="last">
        <Badge tone={last.ok ? "good" : "bad"}>{last.ok ? "Delivered" : "Failed"}</Badge>
        <small>{sentence(`${last.detail}, ${ago(last.time)}`)}</small>
      </span>
    ) : (
      "None yet"
    ),
    <div key="actions" class="row actions">
      <button type="button" aria-busy={busy} onClick={() => run(() => change("POST", `/v1/webhooks/${id}/test`), id)}>
        Send a test
      </button>
      <Confirm label="Delete" question="Delete this webhook?" onConfirm={() => change("DELETE", `/v1/webhooks/${id}`)}>
        Alerts will no longer go to {host}.
      </Confirm>
    </div>,
  ];
  return (
    <Card
      title="Webhooks"
      note="Each alert is sent once when it starts and once when it ends. A Slack incoming webhook works as it is."
      actions={
        <button type="button" class="primary" onClick={() => setAdding(true)}>
          Add webhook
        </button>
      }
    >
      <Problem error={error} />
      <Await loaded={useData<{ webhooks: WebhookListing[] }>("/v1/webhooks", 30)}>
        {({ webhooks }) =>
          webhooks.length === 0 ? (
            <Empty>Alerts show only here until you add a webhook.</Empty>
          ) : (
            <Table
              head={["Sent to", "About", "Last message", ""]}
              rows={webhooks.map((webhook) => ({ key: webhook.id, cells: cellsOf(webhook) }))}
            />
          )
        }
      </Await>
      {adding && <NewWebhook onClose={() => setAdding(false)} />}
    </Card>
  );
}
