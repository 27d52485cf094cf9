import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import type { Overview } from "../../insight/overview.ts";
import { query, scenarioPath } from "../../remote/service.ts";
import { eraseVisitor } from "../../remote/tasks.ts";
import { changing, service } from "../api.ts";
import { Form } from "../parts/form.tsx";
import { Select, Text } from "../parts/inputs.tsx";
import { Card, type View } from "../parts/layout.tsx";
import { Evaluate } from "./evaluate.tsx";
import { Import } from "./import.tsx";

const FORMATS = { csv: "CSV, for spreadsheets", jsonl: "JSON Lines", dsjson: "DSJSON, for Vowpal Wabbit" };

function Export({ name }: { name: string }): View {
  const [format, setFormat] = useState<keyof typeof FORMATS>("csv");
  const [first, setFirst] = useState("");
  const [last, setLast] = useState("");
  const midnight = (day: string, daysLater: number): string => {
    const time = new Date(`${day}T00:00`);
    time.setDate(time.getDate() + daysLater);
    return time.toISOString();
  };
  const range = { format, from: first && midnight(first, 0), to: last && midnight(last, 1) };
  return (
    <Card
      title="Export the log"
      note="Every decision whose window has closed, with its context, probability and reward."
    >
      <div class="fields">
        <Select label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <Text label="First day" type="date" max={last || "9999-12-31"} value={first} onChange={setFirst} />
        <Text label="Last day" type="date" min={first} max="9999-12-31" value={last} onChange={setLast} />
      </div>
      <div>
        <a class="button primary" download href={scenarioPath(name, `/log${query(range)}`)}>
          Download
        </a>
      </div>
    </Card>
  );
}

function Erase({ name }: { name: string }): View {
  const [userId, setUserId] = useState("");
  const erase = async (): Promise<string> =>
    `Erased ${plural(await changing(eraseVisitor(service, name, userId)), "record")}.`;
  return (
    <Card title="Erase a visitor" note="Removes one visitor's rows from the log for good. Totals stay.">
      <Form submit="Erase" danger onSubmit={erase}>
        <Text label="User id" required autocomplete="off" value={userId} onChange={setUserId} />
      </Form>
    </Card>
  );
}

export function Data({ scenario }: { scenario: Overview }): View {
  const { name } = scenario;
  return (
    <>
      <Evaluate scenario={scenario} />
      <Import name={name} />
      <Export name={name} />
      <Erase name={name} />
    </>
  );
}
