import { useState } from "preact/hooks";
import { scenarioPath } from "../../remote/service.ts";
import { change } from "../api.ts";
import { moment } from "../format.ts";
import { useAction, useData } from "../hooks.ts";
import { Code } from "../parts/code.tsx";
import { Confirm } from "../parts/dialog.tsx";
import { Table } from "../parts/figures.tsx";
import { Await, Card, Notice, Problem, type View } from "../parts/layout.tsx";

export function Keys({ name }: { name: string }): View {
  const [made, setMade] = useState<{ id: string; key: string }>();
  const { error, run } = useAction();
  const path = scenarioPath(name, "/keys");
  const rowOf = ({ id, created }: { id: string; created: string }) => ({
    key: id,
    cells: [
      <code key="id">{id}</code>,
      moment(created),
      <div key="actions" class="row actions">
        <Confirm
          label="Revoke"
          question="Revoke this key?"
          onConfirm={() => change("DELETE", `${path}/${id}`).then(() => id === made?.id && setMade(undefined))}
        >
          Whatever uses it will be refused.
        </Confirm>
      </div>,
    ],
  });
  return (
    <Card
      title="Keys"
      note="For your backend: to report amounts, serve restricted arms and preview. Never put one in a page."
      actions={
        <button type="button" onClick={() => run(async () => setMade(await change("POST", path)))}>
          Make a key
        </button>
      }
    >
      <Problem error={error} />
      {made && <Notice tone="good">Copy this key now. It is not shown again.</Notice>}
      {made && <Code text={made.key} />}
      <Await loaded={useData<{ keys: { id: string; created: string }[] }>(path, 0)}>
        {({ keys }) => keys.length > 0 && <Table head={["Key id", "Made", ""]} rows={keys.map(rowOf)} />}
      </Await>
    </Card>
  );
}
