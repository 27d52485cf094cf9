import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useId, useState } from "preact/hooks";
import type { View } from "./layout.tsx";

interface Control<Value> {
  readonly label: string;
  readonly hint?: ComponentChildren;
  readonly value: Value;
  onChange(value: Value): void;
}

type Attributes = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  "placeholder" | "required" | "pattern" | "autocomplete" | "min" | "max"
>;

function Labelled({
  label,
  hint,
  control,
}: Pick<Control<never>, "label" | "hint"> & { control(ids: object): View }): View {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Text({
  label,
  hint,
  value,
  onChange,
  ...rest
}: Control<string> & Attributes & { type?: string; step?: string }): View {
  const control = (ids: object): View => (
    <input
      {...ids}
      {...(rest as object)}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
  return <Labelled label={label} hint={hint} control={control} />;
}

/** It keeps its own text, so that "0." survives being typed. Empty is `undefined`. */
export function Amount({ value, onChange, ...rest }: Control<number | undefined> & Attributes): View {
  const [typed, setTyped] = useState("");
  const read = (text: string): number | undefined => (text === "" ? undefined : Number(text));
  const type = (text: string): void => {
    setTyped(text);
    onChange(read(text));
  };
  return (
    <Text
      {...rest}
      type="number"
      step="any"
      value={read(typed) === value ? typed : String(value ?? "")}
      onChange={type}
    />
  );
}

export function Lines({
  label,
  hint,
  value,
  onChange,
  ...rest
}: Control<string> & { placeholder?: string; rows?: number }): View {
  const control = (ids: object): View => (
    <textarea
      {...ids}
      rows={4}
      {...rest}
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
  return <Labelled label={label} hint={hint} control={control} />;
}

export function Select<Value extends string>({
  label,
  hint,
  value,
  onChange,
  options,
}: Control<NoInfer<Value>> & { options: Record<Value, string> }): View {
  const control = (ids: object): View => (
    <select {...ids} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}>
      {Object.entries<string>(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Labelled label={label} hint={hint} control={control} />;
}

export function Upload({ label, hint, onChange }: Omit<Control<File | undefined>, "value">): View {
  // A browser reports no change when the same file is chosen again, even if it has been edited since.
  const forget = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    currentTarget.value = "";
    onChange(undefined);
  };
  const control = (ids: object): View => (
    <input
      {...ids}
      type="file"
      onClick={forget}
      onChange={({ currentTarget: { files } }) => files?.[0] && onChange(files[0])}
    />
  );
  return <Labelled label={label} hint={hint} control={control} />;
}

/** With a `group` it is one of several choices. */
export function Check({ label, hint, value, onChange, group }: Control<boolean> & { group?: string }): View {
  const kind: object = { type: group ? "radio" : "checkbox", name: group };
  return (
    <label class={group ? "check option" : "check"}>
      <input {...kind} checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Switcher<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Control<NoInfer<Value>> & { options: Record<Value, string> }): View {
  return (
    <fieldset class="switcher" aria-label={label}>
      {Object.entries<string>(options).map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option as Value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
