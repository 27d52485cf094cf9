import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import type { Overview } from "../../insight/overview.ts";
import type { EvaluationReport } from "../../offline/evaluation.ts";
import { scenarioPath } from "../../remote/service.ts";
import { call } from "../api.ts";
import { count, rateFormat, sentence } from "../format.ts";
import { Estimate, Table } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Lines } from "../parts/inputs.tsx";
import { Badge, Card, Notice, type View } from "../parts/layout.tsx";

export function Evaluate({ scenario: { name, settings, leader, itemCount } }: { scenario: Overview }): View {
  const [policies, setPolicies] = useState(
    ["logged", "uniform", leader && itemCount === 0 ? `always:${leader.id}` : "thompson"].join("\n"),
  );
  const [report, setReport] = useState<EvaluationReport & { truncated: boolean }>();
  const rate = rateFormat(settings.reward);
  const evaluate = async (): Promise<void> => {
    setReport(undefined);
    setReport(
      await call("POST", scenarioPath(name, "/evaluate"), {
        policies: policies.split("\n").flatMap((line) => line.trim() || []),
      }),
    );
  };
  const ends = report?.results.flatMap(({ supported, interval }) => (supported && interval) || []) ?? [];
  const rows = report?.results.map(({ policy, estimate, interval, effectiveSampleSize, supported, reason }, place) => ({
    key: String(place),
    cells: [
      <span key="policy">
        <strong>{policy}</strong> {policy === report.best && <Badge tone="good">best</Badge>}
      </span>,
      supported && estimate !== null && interval ? (
        <Estimate
          key="estimate"
          format={rate}
          value={estimate}
          interval={interval}
          scale={[Math.min(...ends), Math.max(...ends)]}
        />
      ) : (
        <span key="estimate">
          The log cannot say<small class="prose">{sentence(reason ?? "")}</small>
        </span>
      ),
      count(effectiveSampleSize),
    ],
  }));
  const hint = (
    <>
      One a line: <code>logged</code> for what really happened, <code>always:ARM</code>, or any algorithm, such as{" "}
      <code>linucb:alpha=0.5</code>.
    </>
  );
  return (
    <Card
      title="Evaluate offline"
      note="Estimate from the log what other policies would have earned, without risking traffic."
    >
      <Form submit="Evaluate" onSubmit={evaluate}>
        <Lines label="Policies" rows={3} hint={hint} value={policies} onChange={setPolicies} />
      </Form>
      {report && (
        <Notice tone="info">
          {report.verdict} This rests on {report.truncated ? "a recent " : ""}
          {plural(report.events, "decision")}. {report.notes.join(" ")}
        </Notice>
      )}
      {rows && <Table head={["Policy", "Estimated reward", "Effective decisions#"]} rows={rows} />}
    </Card>
  );
}
