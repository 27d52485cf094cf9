import { useState } from "preact/hooks";
import type { Explanation } from "../../insight/explain.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { call } from "../api.ts";
import { chance, rateFormat } from "../format.ts";
import { Meter, Table } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Lines, Text } from "../parts/inputs.tsx";
import { Card, Notice, type View } from "../parts/layout.tsx";
import { ArmName } from "../parts/picture.tsx";
import { pretty, typedJson } from "../typed.ts";
import { LookUp } from "./lookup.tsx";

const NOTABLE_SHIFT = 0.05;

function reasonOf({ arms: [first, ...rest], path, without }: Explanation): string {
  const lead = `${first.arm.id} is the likeliest choice, at ${chance(first.probability)}.`;
  if (path === "pinned") return `${lead} It is pinned.`;
  if (path === "control") return `${lead} The scenario is serving only its control.`;
  if (rest.length > 0 && rest.every(({ probability }) => first.probability - probability < NOTABLE_SHIFT / 5))
    return "The arms have about even chances, since nothing sets one apart yet.";
  const why = rest.every(({ mean }) => mean <= first.mean)
    ? "it has the highest expected reward for this visitor"
    : "too little is known of it to rule it out";
  const shifts = without.filter(({ probability }) => Math.abs(probability - first.probability) >= NOTABLE_SHIFT);
  const fields = shifts
    .map(({ field, probability }) => ` Without ${field}, its chance would be ${chance(probability)}.`)
    .join("");
  return `${lead} It is chosen mostly by ${path}, because ${why}.${fields || (without.length > 0 ? " No single field of this context changes that much." : "")}`;
}

function TryContext({ scenario: { name, settings, sample, itemCount } }: { scenario: Overview }): View {
  const [context, setContext] = useState(
    pretty(settings.edgeContext.includes("device") ? { edge: { device: "mobile" } } : { device: "mobile" }),
  );
  const [item, setItem] = useState(sample?.item ?? "");
  const [answer, setAnswer] = useState<Explanation>();
  const rate = rateFormat(settings.reward);
  const ask = async (): Promise<void> => {
    setAnswer(undefined);
    setAnswer(
      await call("POST", scenarioPath(name, "/explain"), {
        context: typedJson(context, "The context"),
        item: item.trim() || undefined,
      }),
    );
  };
  const rows = answer?.arms.map(({ arm, probability, mean, deviation }) => ({
    key: arm.id,
    cells: [
      <ArmName key="arm" arm={arm} site={settings.access.origins?.[0]} />,
      <span key="mean">
        {rate(mean)}
        <small>give or take {rate(deviation)}</small>
      </span>,
      <Meter key="chance" share={probability}>
        {chance(probability)}
      </Meter>,
    ],
  }));
  return (
    <Card title="Try a context" note="See what a visitor would be shown, and why. Nothing is counted.">
      <Form submit="Explain" onSubmit={ask}>
        <Lines label="Context" value={context} onChange={setContext} />
        {itemCount > 0 && <Text label="Item" value={item} onChange={setItem} />}
      </Form>
      {answer && <Notice tone="info">{reasonOf(answer)}</Notice>}
      {rows && <Table head={["Arm", "Expected reward#", "Chance of being shown"]} rows={rows} />}
    </Card>
  );
}

export function Inspect({ scenario }: { scenario: Overview }): View {
  return (
    <>
      <TryContext scenario={scenario} />
      <LookUp name={scenario.name} />
    </>
  );
}
