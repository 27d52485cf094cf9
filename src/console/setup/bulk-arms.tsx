import { useState } from "preact/hooks";
import type { Arm } from "../../core/arm.ts";
import { plural } from "../../core/format.ts";
import { count } from "../format.ts";
import { useAction } from "../hooks.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Form } from "../parts/form.tsx";
import { Lines, Upload } from "../parts/inputs.tsx";
import { Problem, type View } from "../parts/layout.tsx";
import { ArmName } from "../parts/picture.tsx";

const PREVIEWED = 6;

const EXAMPLE = "id,src,title,price\nred,https://shop.example/red.jpg,Red kettle,39";

export function ArmsPreview({ arms }: { arms: readonly Arm[] }): View {
  return (
    <div class="preview">
      <strong>{plural(arms.length, "arm")}</strong>
      <div>
        {arms.slice(0, PREVIEWED).map((arm) => (
          <ArmName key={arm.id} arm={arm} />
        ))}
      </div>
      {arms.length > PREVIEWED && <small>and {count(arms.length - PREVIEWED)} more</small>}
    </div>
  );
}

/** Reads arms that are pasted or uploaded, and shows them before they are used. */
export function BulkArms({
  note,
  onUse,
  onClose,
}: {
  note: string;
  onUse(arms: Arm[]): unknown;
  onClose(): void;
}): View {
  const [text, setText] = useState("");
  const [arms, setArms] = useState<Arm[]>();
  const reading = useAction();
  const read = async (source: File | string): Promise<void> => {
    setArms(undefined);
    const found = await (await import("./read-arms.ts")).armsFrom(source);
    if (found.length === 0) throw new Error("Paste some arms, or choose a file");
    setArms(found);
  };
  const use = async (): Promise<void> => {
    if (!arms) return reading.run(() => read(text));
    await onUse(arms);
    onClose();
  };
  const paste = (next: string): void => {
    setText(next);
    setArms(undefined);
  };
  return (
    <Dialog title="Paste or upload arms" onClose={onClose}>
      <Form submit={arms ? `Use ${plural(arms.length, "arm")}` : "Preview"} onSubmit={use}>
        <Lines
          label="Paste"
          rows={5}
          placeholder={EXAMPLE}
          value={text}
          onChange={paste}
          hint="One id or picture address a line, cells from a spreadsheet, or JSON. A table needs an id column; src, title and url are shown to visitors, item groups covers, and other columns are features to learn from."
        />
        <Upload
          label="Or upload a CSV or JSON file"
          onChange={(file) => (file ? reading.run(() => read(file)) : setArms(undefined))}
        />
        <Problem error={reading.error?.replace(/add --decimal.*/, "write it without a separator for thousands")} />
        {arms && <ArmsPreview arms={arms} />}
        <small>{note}</small>
      </Form>
    </Dialog>
  );
}
