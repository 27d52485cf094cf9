import type { Parameter, PolicySettings } from "../../core/policies/policy.ts";
import type { PolicyDescription } from "../../core/policies/registry.ts";
import type { Settings } from "../../core/settings.ts";
import { useData } from "../hooks.ts";
import { Amount, Check, Select } from "../parts/inputs.tsx";
import type { View } from "../parts/layout.tsx";

export interface PolicyDraft extends Pick<Settings, "policy" | "edgeContext"> {
  readonly holdout: number | undefined;
}

const EDGE_LABELS = { device: "Device", country: "Country", hour: "Local hour", weekday: "Weekday" } as const;

export function PolicyInput({ draft, onChange }: { draft: PolicyDraft; onChange(draft: PolicyDraft): void }): View {
  const { policy, holdout, edgeContext } = draft;
  const others =
    useData<{ policies: PolicyDescription[] }>("/v1/policies", 0).data?.policies.filter(
      ({ name }) => name !== "auto",
    ) ?? [];
  const chosen = others.find(({ name }) => name === policy.name);
  const setPolicy = (next: PolicySettings): void => onChange({ ...draft, policy: next });

  const parameterInput = ([name, parameter]: [string, Parameter]): View => {
    const common = { label: name, hint: parameter.summary };
    if ("choices" in parameter) {
      const options = Object.fromEntries(parameter.choices.map((choice) => [String(choice), String(choice)]));
      const pick = (text: string): void =>
        setPolicy({ ...policy, [name]: parameter.choices.find((choice) => String(choice) === text) });
      return (
        <Select
          key={name}
          {...common}
          options={options}
          value={String(policy[name] ?? parameter.default)}
          onChange={pick}
        />
      );
    }
    return (
      <Amount
        key={name}
        {...common}
        min={parameter.min}
        max={parameter.max}
        placeholder={String(parameter.default ?? "Automatic")}
        value={policy[name] as number | undefined}
        onChange={(value) => setPolicy({ ...policy, [name]: value })}
      />
    );
  };

  return (
    <>
      <fieldset class="options" aria-label="Policy">
        <Check
          group="policy"
          label="Auto-pilot (recommended)"
          hint="Runs several algorithms, tunes them, and moves traffic to the one that suits your visitors."
          value={policy.name === "auto"}
          onChange={() => setPolicy({ name: "auto" })}
        />
        <Check
          group="policy"
          label="One algorithm"
          hint="Choose it and its parameters yourself."
          value={policy.name !== "auto"}
          onChange={() => setPolicy({ name: "thompson" })}
        />
      </fieldset>
      {chosen && (
        <div class="fields">
          <Select
            label="Algorithm"
            hint={chosen.summary}
            options={Object.fromEntries(others.map(({ name }) => [name, name]))}
            value={chosen.name}
            onChange={(name) => setPolicy({ name })}
          />
          {Object.entries(chosen.parameters).map(parameterInput)}
        </div>
      )}
      <div class="fields">
        <Amount
          label="Holdout, in percent"
          required
          min={0}
          max={90}
          hint="These visitors get the control arm, or a random one. Comparing with them is what proves the lift."
          value={holdout && Number((100 * holdout).toPrecision(12))}
          onChange={(value) => onChange({ ...draft, holdout: value && value / 100 })}
        />
        <fieldset class="checks">
          <legend>Personalise by</legend>
          {(Object.keys(EDGE_LABELS) as (keyof typeof EDGE_LABELS)[]).map((field) => (
            <Check
              key={field}
              label={EDGE_LABELS[field]}
              value={edgeContext.includes(field)}
              onChange={(on) =>
                onChange({
                  ...draft,
                  edgeContext: on ? [...edgeContext, field] : edgeContext.filter((other) => other !== field),
                })
              }
            />
          ))}
        </fieldset>
      </div>
    </>
  );
}
