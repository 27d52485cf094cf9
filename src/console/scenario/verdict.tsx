import type { ComponentChildren } from "preact";
import type { Overview } from "../../insight/overview.ts";
import { percent } from "../format.ts";
import { Table } from "../parts/figures.tsx";
import { Card, type View } from "../parts/layout.tsx";
import { Picture, pictureField } from "../parts/picture.tsx";
import { LiftCell } from "../parts/status.tsx";
import { type Answer, isItHelping, isThereEnough, whichWins } from "./answers.ts";

function Question({
  question,
  answer,
  children,
}: {
  question: string;
  answer: Answer;
  children?: ComponentChildren;
}): View {
  return (
    <section class={`card answer ${answer.tone}`} aria-label={question}>
      <div>
        <h2>{question}</h2>
        <strong>{answer.headline}</strong>
        <p>{answer.detail}</p>
      </div>
      {children}
    </section>
  );
}

export function Verdict({ scenario }: { scenario: Overview }): View {
  const { name, leader, contest, settings, lift, requests } = scenario;
  const events = Object.entries(lift.events).map(([event, each]) => ({
    key: event,
    cells: [
      <strong key="event">{event}</strong>,
      ...[each.policy, each.holdout].map(({ rate }) => (rate === null ? "–" : percent(rate))),
      <LiftCell key="lift" lift={each} />,
    ],
  }));
  return (
    <>
      <div class="answers">
        <Question question="Is it helping?" answer={isItHelping(scenario)}>
          {requests === 0 && (
            <a class="button primary" href={`#/scenarios/${name}/install`}>
              Get the snippet
            </a>
          )}
        </Question>
        <Question question="Which arm wins?" answer={whichWins(scenario)}>
          {leader && pictureField(leader) && !scenario.newLeader && contest?.verdict !== "too-little-data" && (
            <Picture arm={leader} site={settings.access.origins?.[0]} />
          )}
        </Question>
        <Question question="Is there enough data?" answer={isThereEnough(scenario)} />
      </div>
      {events.length > 0 && lift.holdout.decisions > 0 && (
        <Card title="Lift by event" note="More clicks with fewer purchases is the mark of clickbait.">
          <Table head={["Event", "Policy#", "Holdout#", "Lift#"]} rows={events} />
        </Card>
      )}
    </>
  );
}
