import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import type { Finding } from "../../log/lookup.ts";
import { scenarioPath, segment } from "../../remote/service.ts";
import { call } from "../api.ts";
import { chance, moment, number } from "../format.ts";
import { Code } from "../parts/code.tsx";
import { Table } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Text } from "../parts/inputs.tsx";
import { Badge, Card, Notice, type Tone, type View } from "../parts/layout.tsx";
import { pretty } from "../typed.ts";

const TONES: Record<string, Tone> = { joined: "good", pending: "info", late: "warn", unknown: "warn" };

export function LookUp({ name }: { name: string }): View {
  const [id, setId] = useState("");
  const [found, setFound] = useState<Finding>();
  const find = async (): Promise<void> => {
    setFound(undefined);
    setFound(await call("GET", scenarioPath(name, `/decisions/${segment(id.trim())}`)));
  };
  const rows = found?.choices?.map(({ arm, probability, why, status, reward, eligible }, place) => ({
    key: String(place),
    cells: [
      <span key="arm">
        <strong>{arm}</strong>
        <small class="prose">{why}</small>
      </span>,
      <span key="chance">
        {chance(probability)}
        <small>among {plural(eligible, "arm")}</small>
      </span>,
      number(reward),
      <Badge key="status" tone={TONES[status]}>
        {status}
      </Badge>,
    ],
  }));
  return (
    <Card title="Look up a decision" note="Find out what was chosen, why, and what became of its reward.">
      <Form submit="Look up" onSubmit={find}>
        <Text label="Decision id, event id or token" required value={id} onChange={setId} />
      </Form>
      {found && (
        <Notice tone={TONES[found.status] ?? "plain"}>
          {found.time && `Decided ${moment(found.time)}. `}
          {found.explanation}
        </Notice>
      )}
      {rows && <Table head={["Choice", "Its chance#", "Reward#", "Status"]} rows={rows} />}
      {found?.context && <Code text={pretty({ context: found.context })} />}
    </Card>
  );
}
