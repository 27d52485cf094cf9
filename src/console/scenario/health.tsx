import { plural } from "../../core/format.ts";
import { LIMITS } from "../../core/limits.ts";
import { sum } from "../../core/maths.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { drainDeadLetters } from "../../remote/tasks.ts";
import { change, service } from "../api.ts";
import { ago, bytes, count, number, percent } from "../format.ts";
import { useData } from "../hooks.ts";
import { Confirm } from "../parts/dialog.tsx";
import { Figure, Table } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Card, Empty, type View } from "../parts/layout.tsx";
import { AlertTable } from "../parts/status.tsx";

const REWARDS = {
  joined: ["Joined", "Matched to its decision, and counted."],
  pending: ["Pending", "Its decision may still be on the way."],
  duplicate: ["Duplicate", "A repeat that changed nothing."],
  late: ["Late", "Sent after the window had closed."],
  orphaned: ["Orphaned", "Its decision never came."],
  unexposed: ["Unexposed", "For a choice that was never seen."],
  expired: ["Expired", "Its decision had left the log."],
  stale: ["Stale", "From before a reset."],
  excess: ["Excess", "More than one choice may have."],
} as const;

const DECISIONS = {
  unseen: ["Unseen", "Deferred, and not reported as seen."],
  lost: ["Lost", "Dropped while the queue was down."],
  skipped: ["Skipped", "Counted but not learned, under overload."],
  failed: ["Failed", "The policy threw an error on it."],
  reusedIds: ["Reused id", "Its event id had been used before."],
  redelivered: ["Redelivered", "Sent twice by the queue, and counted once."],
} as const;

function Counts<Kind extends string>({
  kinds,
  counts,
  whole,
}: {
  kinds: Record<Kind, readonly string[]>;
  counts: Record<NoInfer<Kind>, number>;
  whole?: number;
}): View {
  const rows = (Object.keys(kinds) as Kind[]).map((kind) => ({
    key: kind,
    cells: [
      <span key="kind">
        <strong>{kinds[kind][0]}</strong>
        <small>{kinds[kind][1]}</small>
      </span>,
      <span key="count">
        {count(counts[kind])}
        {whole && counts[kind] > 0 ? <small>{percent(counts[kind] / whole)}</small> : null}
      </span>,
    ],
  }));
  return (
    <div class="compact">
      <Table head={["Kind", "Count#"]} rows={rows} />
    </div>
  );
}

function DeadLetters({ name, letters }: { name: string; letters: number }): View {
  const drain = async (how: "replay" | "delete"): Promise<string> => {
    const { remaining } = await drainDeadLetters(service, how, name);
    await change("POST", scenarioPath(name, "/check"));
    return `${plural(remaining, "message")} still could not be delivered.`;
  };
  const discard = (
    <Confirm label="Discard" question="Discard these messages?" onConfirm={() => drain("delete")}>
      The decisions and rewards in them will never be counted.
    </Confirm>
  );
  return (
    <Card
      title="Dead letters"
      note={`The queue gave up on ${plural(letters, "message")}. Replaying is safe: nothing is counted twice.`}
    >
      <Form submit="Replay" buttons={discard} onSubmit={() => drain("replay")} />
    </Card>
  );
}

export function Health({ scenario }: { scenario: Overview }): View {
  const { name, pipeline, rewards, decisions, learned, lastReward, alerts, pastAlerts } = scenario;
  const letters = useData<{ count: number }>(`/v1/dead-letters?scenario=${name}`, 15).data?.count;
  return (
    <>
      <dl class="card figures">
        <Figure label="Queue lag" value={`${number(pipeline.lagSeconds)} s`}>
          for the latest batch
        </Figure>
        <Figure label="Learned from" value={count(learned)}>
          of {plural(decisions, "decision")}
        </Figure>
        <Figure label="Dead letters" value={letters === undefined ? "–" : count(letters)}>
          messages that were not delivered
        </Figure>
        <Figure label="Storage" value={bytes(pipeline.storageBytes)}>
          of {bytes(LIMITS.storageBytes)}
        </Figure>
      </dl>
      {letters ? <DeadLetters name={name} letters={letters} /> : null}
      <div class="pair uneven">
        <Card
          title="What became of rewards"
          note={lastReward ? `The latest came ${ago(lastReward)}.` : "None has come yet."}
        >
          <Counts kinds={REWARDS} counts={rewards} whole={sum(Object.values(rewards))} />
        </Card>
        <Card title="Decisions that were set aside" note="None of these counts against an arm.">
          <Counts kinds={DECISIONS} counts={pipeline} />
        </Card>
      </div>
      <Card title="Alerts" actions={<a href="#/alerts">Send alerts to Slack or a webhook</a>}>
        {alerts.length + pastAlerts.length > 0 ? (
          <AlertTable alerts={[...alerts, ...pastAlerts]} />
        ) : (
          <Empty>No alerts have been raised.</Empty>
        )}
      </Card>
    </>
  );
}
