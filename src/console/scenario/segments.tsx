import type { SegmentRow } from "../../insight/arms.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { chance, count, rateFormat } from "../format.ts";
import { useData } from "../hooks.ts";
import { Meter, Table } from "../parts/figures.tsx";
import { Await, Badge, Card, Empty, type View } from "../parts/layout.tsx";

export function Segments({ scenario: { name, settings, contest, itemCount } }: { scenario: Overview }): View {
  const rate = rateFormat(settings.reward);
  const loaded = useData<{ segments: SegmentRow[] }>(scenarioPath(name, "/segments"), 10);
  const differs = ({ verdict, arm }: SegmentRow): boolean => verdict === "winner" && arm !== contest?.arm;
  const rowOf = (segment: SegmentRow) => {
    const { field, value, decisions, verdict, arm, estimate, interval, chanceBest } = segment;
    const known = verdict !== "too-little-data" && estimate !== null && interval;
    const standing = known
      ? [
          <span key="arm">
            <strong>{arm}</strong>{" "}
            {verdict === "winner" ? (
              <Badge tone={differs(segment) ? "info" : "good"}>{differs(segment) ? "wins here" : "wins"}</Badge>
            ) : (
              <Badge>leads</Badge>
            )}
          </span>,
          <span key="rate">
            {rate(estimate)}
            <small>
              {rate(interval[0])} to {rate(interval[1])}
            </small>
          </span>,
          <Meter key="chance" share={chanceBest}>
            {chance(chanceBest)}
          </Meter>,
        ]
      : [
          <span key="arm" class="note">
            Too little data
          </span>,
          "–",
          "–",
        ];
    return {
      key: `${field}=${value}`,
      cells: [
        <span key="who">
          <span class="note">{field}</span> <strong>{value}</strong>
        </span>,
        count(decisions),
        ...standing,
      ],
    };
  };
  if (itemCount > 0) return null;
  return (
    <Card title="Winners by segment" note="The best arm for each kind of visitor, from the context that you send.">
      <Await loaded={loaded}>
        {({ segments }) => {
          // Fields that change the winner come first.
          const telling = new Set(segments.filter(differs).map(({ field }) => field));
          const sorted = segments.toSorted((a, b) => Number(telling.has(b.field)) - Number(telling.has(a.field)));
          return segments.length > 0 ? (
            <Table
              head={["Segment", "Decisions#", "Best arm", "Its reward#", "Chance of being best"]}
              rows={sorted.map(rowOf)}
            />
          ) : (
            <Empty>
              Segments appear once two values of a context field, such as a device or a country, have each had 50
              decisions. They are kept for scenarios of up to 32 arms.
            </Empty>
          );
        }}
      </Await>
    </Card>
  );
}
