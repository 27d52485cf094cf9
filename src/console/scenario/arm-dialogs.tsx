import { useState } from "preact/hooks";
import type { Arm } from "../../core/arm.ts";
import type { ArmPage } from "../../insight/arms.ts";
import { scenarioPath } from "../../remote/service.ts";
import { call, change } from "../api.ts";
import { Code } from "../parts/code.tsx";
import { Confirm, Dialog } from "../parts/dialog.tsx";
import { Form } from "../parts/form.tsx";
import { Check, Lines, Text } from "../parts/inputs.tsx";
import type { View } from "../parts/layout.tsx";
import { Picture, pictureField, titleOf } from "../parts/picture.tsx";
import { pretty, typedJson } from "../typed.ts";

export function PreviewArm({ arm, site, onClose }: { arm: Arm; site?: string; onClose(): void }): View {
  return (
    <Dialog title={arm.id} onClose={onClose}>
      {pictureField(arm) && <Picture large arm={arm} site={site} />}
      {titleOf(arm) && <h3>{titleOf(arm)}</h3>}
      <p class="note">What a page receives when this arm is chosen:</p>
      <Code text={pretty({ arm: arm.id, payload: arm.payload })} />
      <p class="note">To see it on your own site without counting it, add this to a request that has a key:</p>
      <Code text={JSON.stringify({ preview: arm.id })} />
    </Dialog>
  );
}

/** A time as a datetime-local field holds it. */
function localTime(instant: string | undefined): string {
  if (!instant) return "";
  const time = new Date(instant);
  return new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
}

export function EditArm({ name, arm, onClose }: { name: string; arm?: Arm; onClose(): void }): View {
  const start = {
    id: arm?.id ?? "",
    item: arm?.item ?? "",
    payload: pretty(arm?.payload),
    features: pretty(arm?.features),
    startsAt: localTime(arm?.startsAt),
    endsAt: localTime(arm?.endsAt),
    control: arm?.control ?? false,
    restricted: arm?.restricted ?? false,
  };
  const [form, setForm] = useState(start);
  const bind = <Field extends keyof typeof form>(field: Field) => ({
    value: form[field],
    onChange: (value: (typeof form)[Field]) => setForm({ ...form, [field]: value }),
  });
  const patch = (body: object): Promise<void> => change("PATCH", scenarioPath(name, "/arms"), body).then(onClose);

  const save = async (): Promise<void> => {
    const id = arm?.id ?? form.id.trim();
    if (!arm) {
      const { total } = await call<ArmPage>("GET", scenarioPath(name, `/arms?${new URLSearchParams({ id })}`));
      if (total > 0) throw new Error(`An arm with the id ${id} exists already; edit that one, or choose another id`);
    }
    const instant = (field: "startsAt" | "endsAt"): string | null | undefined => {
      if (form[field] === start[field]) return undefined;
      return form[field] ? new Date(form[field]).toISOString() : null;
    };
    const fields = {
      item: form.item.trim() || null,
      payload: typedJson(form.payload, "The payload") ?? null,
      features: typedJson(form.features, "The features") ?? null,
      control: form.control || null,
      restricted: form.restricted || null,
    };
    await patch({ upsert: [{ id, ...fields, startsAt: instant("startsAt"), endsAt: instant("endsAt") }] });
  };
  const remove = arm && (
    <Confirm label="Remove arm" question={`Remove ${arm.id}?`} onConfirm={() => patch({ remove: [arm.id] })}>
      What it has learned is lost. To keep that, pause it instead.
    </Confirm>
  );
  return (
    <Dialog title={arm ? `Edit ${arm.id}` : "Add an arm"} onClose={onClose}>
      <Form submit="Save" buttons={remove} onSubmit={save}>
        {!arm && <Text label="Id" required {...bind("id")} />}
        <Lines
          label="Payload"
          hint="JSON that the page receives."
          placeholder={'{ "src": "https://shop.example/red.jpg", "title": "Red" }'}
          {...bind("payload")}
        />
        <Lines
          label="Features"
          rows={2}
          hint="JSON that helps similar arms learn from each other."
          placeholder={'{ "tone": "warm", "price": 9.5 }'}
          {...bind("features")}
        />
        <Text label="Item" hint="The video or product that this is a cover for, if any." {...bind("item")} />
        <div class="fields">
          <Text label="Starts" type="datetime-local" {...bind("startsAt")} />
          <Text label="Ends" type="datetime-local" {...bind("endsAt")} />
        </div>
        <Check label="Control" hint="The holdout gets this arm." {...bind("control")} />
        <Check
          label="Restricted"
          hint="Served only to callers with a key, as a discount should be."
          {...bind("restricted")}
        />
      </Form>
    </Dialog>
  );
}
