import { useState } from "preact/hooks";
import type { Arm } from "../../core/arm.ts";
import type { ArmPage, ArmRow } from "../../insight/arms.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { change } from "../api.ts";
import { chance, count, percent, rateFormat } from "../format.ts";
import { useAction, useData } from "../hooks.ts";
import { Estimate, Meter, Table } from "../parts/figures.tsx";
import { Select, Text } from "../parts/inputs.tsx";
import { Await, Badge, Card, Empty, Problem, type View } from "../parts/layout.tsx";
import { ArmName } from "../parts/picture.tsx";
import { BulkArms } from "../setup/bulk-arms.tsx";
import { EditArm, PreviewArm } from "./arm-dialogs.tsx";

const PAGE = 25;
const SEARCH_FROM = 9;
const MARKS = { control: "info", pinned: "warn", paused: "plain", restricted: "plain" } as const;
const SORTS = { estimate: "Best first", decisions: "Most shown first", listed: "As listed" };

/** The ends of the whiskers' shared scale. Wide intervals run off it, or one new arm would squash all the rest. */
function scaleOf(rows: readonly ArmRow[]): number[] {
  const known = rows.flatMap(({ estimate, interval }) =>
    estimate === null || !interval ? [] : { estimate, interval },
  );
  const top = Math.max(...known.map(({ estimate }) => estimate));
  const high = Math.max(...known.map(({ interval }) => interval[1]));
  return [Math.min(0, ...known.map(({ interval }) => interval[0])), top > 0 ? Math.min(high, 2 * top) : high];
}

export function Arms({ scenario }: { scenario: Overview }): View {
  const { name, settings, armCount, itemCount, learned } = scenario;
  const [query, setQuery] = useState({ search: "", sort: itemCount > 0 ? "listed" : "estimate", offset: 0 });
  const [dialog, setDialog] = useState<View>(null);
  const { error, run } = useAction();
  const parameters = new URLSearchParams({ ...query, offset: String(query.offset), limit: String(PAGE) });
  const loaded = useData<ArmPage>(scenarioPath(name, `/arms?${parameters}`));
  const [rate, site] = [rateFormat(settings.reward), settings.access.origins?.[0]];
  const upsert = (arms: object[]): Promise<unknown> => change("PATCH", scenarioPath(name, "/arms"), { upsert: arms });
  const onClose = (): void => setDialog(null);

  const actionsOf = (arm: Arm): View => {
    const action = (label: string, onClick: () => void): View => (
      <button type="button" class="quiet" aria-label={`${label} ${arm.id}`} onClick={onClick}>
        {label}
      </button>
    );
    const toggle = (mark: "paused" | "pinned") => () =>
      run(() => upsert([{ id: arm.id, [mark]: arm[mark] ? null : true }]), `${mark} ${arm.id}`);
    return (
      <div class="row actions tight">
        {action("Preview", () => setDialog(<PreviewArm arm={arm} site={site} onClose={onClose} />))}
        {action(arm.paused ? "Resume" : "Pause", toggle("paused"))}
        {action(arm.pinned ? "Unpin" : "Pin", toggle("pinned"))}
        {action("Edit", () => setDialog(<EditArm name={name} arm={arm} onClose={onClose} />))}
      </div>
    );
  };
  const cellsOf = (
    { arm, decisions, events, estimate, interval, chanceBest }: ArmRow,
    scale: number[],
  ): (View | string)[] => [
    <ArmName key="arm" arm={arm} site={site}>
      {(Object.keys(MARKS) as (keyof typeof MARKS)[]).map(
        (mark) =>
          arm[mark] && (
            <Badge key={mark} tone={MARKS[mark]}>
              {mark}
            </Badge>
          ),
      )}
    </ArmName>,
    <span key="shown">
      {count(decisions)}
      {Object.entries(events ?? {}).map(
        ([event, had]) =>
          had.rate !== null && (
            <small key={event}>
              {event} {percent(had.rate)}
            </small>
          ),
      )}
    </span>,
    estimate === null || !interval ? (
      <span key="estimate" class="note">
        No data yet
      </span>
    ) : (
      <Estimate key="estimate" format={rate} value={estimate} interval={interval} scale={scale} />
    ),
    learned > 0 ? (
      <Meter key="chance" share={chanceBest}>
        {chance(chanceBest)}
      </Meter>
    ) : (
      "–"
    ),
    actionsOf(arm),
  ];
  const turn = (label: string, offset: number, possible: boolean): View => (
    <button type="button" disabled={!possible} onClick={() => setQuery({ ...query, offset })}>
      {label}
    </button>
  );

  return (
    <Card
      title="Arms"
      note="An estimate is what the arm would have earned if everyone had seen it, with a 95% interval."
      actions={
        <>
          <button type="button" onClick={() => setDialog(<EditArm name={name} onClose={onClose} />)}>
            Add an arm
          </button>
          <button
            type="button"
            onClick={() =>
              setDialog(
                <BulkArms
                  note="New ids are added, and arms with these ids are updated. The rest stay."
                  onUse={upsert}
                  onClose={onClose}
                />,
              )
            }
          >
            Paste or upload
          </button>
        </>
      }
    >
      {armCount >= SEARCH_FROM && (
        <div class="fields">
          <Text
            label={itemCount > 0 ? "Search arms and items" : "Search arms"}
            type="search"
            value={query.search}
            onChange={(search) => setQuery({ ...query, search, offset: 0 })}
          />
          <Select<string>
            label="Order"
            options={SORTS}
            value={query.sort}
            onChange={(sort) => setQuery({ ...query, sort, offset: 0 })}
          />
        </div>
      )}
      <Problem error={error} />
      <Await loaded={loaded}>
        {({ total, arms }) =>
          total === 0 ? (
            <Empty>{armCount > 0 ? "No arm matches." : "This scenario has no arms."}</Empty>
          ) : (
            <>
              <Table
                head={[
                  "Arm",
                  "Shown#",
                  "Estimated reward",
                  itemCount > 0 ? "Chance best in its item" : "Chance of being best",
                  "",
                ]}
                rows={arms.map((row) => ({ key: row.arm.id, cells: cellsOf(row, scaleOf(arms)) }))}
              />
              {(total > PAGE || query.offset > 0) && (
                <div class="row actions">
                  <span class="note">
                    {count(query.offset + 1)} to {count(query.offset + arms.length)} of {count(total)}
                  </span>
                  {turn("Previous", query.offset - PAGE, query.offset > 0)}
                  {turn("Next", query.offset + PAGE, query.offset + PAGE < total)}
                </div>
              )}
            </>
          )
        }
      </Await>
      {dialog}
    </Card>
  );
}
