import type { Arm } from "../../core/arm.ts";
import { Text } from "../parts/inputs.tsx";
import type { View } from "../parts/layout.tsx";
import { Picture, pictureField } from "../parts/picture.tsx";
import { ArmsPreview } from "./bulk-arms.tsx";

interface ArmsProps {
  readonly arms: readonly Arm[];
  onChange(arms: readonly Arm[]): void;
}

const MOST_TYPED = 12;
export function withPayloadField(arm: Arm, field: string, text: string): Arm {
  const fields = Object.entries({ ...(arm.payload as object), [field]: text }).filter(([, value]) => value !== "");
  return { ...arm, payload: fields.length > 0 ? Object.fromEntries(fields) : undefined };
}

export function ArmsInput({ arms, onChange }: ArmsProps): View {
  const row = (arm: Arm, place: number): View => {
    const put = (next: Arm): void => onChange(arms.with(place, next));
    const [field, address] = pictureField(arm) ?? ["src", ""];
    const title = String((arm.payload as { title?: string } | undefined)?.title ?? "");
    return (
      <fieldset key={place} class="entry" aria-label={`Arm ${place + 1}`}>
        <Picture arm={arm} />
        <Text
          label="Id"
          required
          placeholder={["red", "blue"][place]}
          value={arm.id}
          onChange={(id) => put({ ...arm, id })}
        />
        <Text
          label="Picture address"
          placeholder="Optional"
          value={address}
          onChange={(text) => put(withPayloadField(arm, field, text.trim()))}
        />
        <Text
          label="Title"
          placeholder="Optional"
          value={title}
          onChange={(text) => put(withPayloadField(arm, "title", text))}
        />
        <button type="button" class="quiet" onClick={() => onChange(arms.toSpliced(place, 1))}>
          Remove
        </button>
      </fieldset>
    );
  };
  return arms.length > MOST_TYPED ? <ArmsPreview arms={arms} /> : <div class="entries">{arms.map(row)}</div>;
}
