import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import { changing, service } from "../api.ts";
import { count } from "../format.ts";
import { Meter } from "../parts/figures.tsx";
import { Form } from "../parts/form.tsx";
import { Check, Select, Text, Upload } from "../parts/inputs.tsx";
import { Card, type View } from "../parts/layout.tsx";
import { picked } from "../picked-file.ts";

const DECIMALS = { "": "As the file shows", point: "Point, as in 0.5", comma: "Comma, as in 0,5" };
const COLUMNS = {
  arm: "Arm column",
  reward: "Reward column",
  probability: "Probability column",
  decisions: "Decisions column",
};

/** The readers' messages name the command's flags. These are the same options on this form. */
const OPTION_NAMES: [RegExp, string][] = [
  [
    /--probability COLUMN, or give a constant.*/,
    "the option Probability column, which also takes a constant such as 0.5",
  ],
  [/--(arm|reward|decisions) COLUMN/, "the option for the $1 column"],
  [/add --decimal point or --decimal comma/, "set the option Decimal mark"],
  [/add --exact-ids/, "tick the option on letter case"],
  [/--skip-unknown/, "the option to skip them"],
];

export function Import({ name }: { name: string }): View {
  const [file, setFile] = useState<File>();
  const [columns, setColumns] = useState<Partial<typeof COLUMNS>>({});
  const [decimal, setDecimal] = useState<keyof typeof DECIMALS>("");
  const [skipUnknown, setSkipUnknown] = useState(false);
  const [exactIds, setExactIds] = useState(false);
  const [progress, setProgress] = useState<[number, number]>();

  const send = async (): Promise<string> => {
    if (!file) throw new Error("Choose a file first");
    const { importFile } = await import("../../remote/import-file.ts");
    try {
      const { kind, imported, repeated, skipped } = await changing(
        importFile(service, name, picked(file), {
          ...columns,
          probability: Number(columns.probability?.replace(",", ".")) || columns.probability,
          decimal: decimal || undefined,
          skipUnknown,
          exactIds,
          onProgress: (done, total) => setProgress(total ? [done, total] : undefined),
        }),
      );
      const asides = [
        repeated > 0 && `${count(repeated)} had been imported before.`,
        skipped > 0 && `${count(skipped)} were skipped.`,
      ];
      return [`Imported ${plural(imported, kind === "totals" ? "total" : "decision")}.`, ...asides]
        .filter(Boolean)
        .join(" ");
    } catch (error) {
      throw new Error(
        OPTION_NAMES.reduce((message, [flag, option]) => message.replace(flag, option), (error as Error).message),
      );
    } finally {
      setProgress(undefined);
    }
  };

  return (
    <Card
      title="Import history"
      note="Give the scenario a head start. Live data overrules history, and importing a file twice counts once."
    >
      <Form
        submit="Import"
        onSubmit={send}
        buttons={progress && <Meter share={progress[0] / progress[1]}>{count(progress[0])}</Meter>}
      >
        <Upload
          label="File"
          onChange={setFile}
          hint="A log with the columns arm, reward and probability, whose other columns are the context; totals with arm, decisions and reward; JSON Lines; or DSJSON."
        />
        <details>
          <summary>Options</summary>
          <div class="stack">
            <div class="fields">
              {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((column) => (
                <Text
                  key={column}
                  label={COLUMNS[column]}
                  placeholder={column}
                  value={columns[column] ?? ""}
                  onChange={(text) => setColumns({ ...columns, [column]: text || undefined })}
                />
              ))}
              <Select label="Decimal mark" options={DECIMALS} value={decimal} onChange={setDecimal} />
            </div>
            <Check label="Skip rows of arms that this scenario lacks" value={skipUnknown} onChange={setSkipUnknown} />
            <Check
              label="Ids that differ only in letter case are different arms"
              value={exactIds}
              onChange={setExactIds}
            />
          </div>
        </details>
      </Form>
    </Card>
  );
}
