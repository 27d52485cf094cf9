import { useState } from "preact/hooks";
import type { ScenarioInput } from "../../core/settings.ts";
import type { ArmPage } from "../../insight/arms.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { call, change } from "../api.ts";
import { useAction } from "../hooks.ts";
import { TemplateDialog } from "../pages/templates.tsx";
import { Confirm } from "../parts/dialog.tsx";
import { Card, Problem, type View } from "../parts/layout.tsx";
import { Keys } from "./keys.tsx";
import { SettingsForms } from "./settings-forms.tsx";

const TEMPLATE_ARMS = 25;

export function Settings({ scenario }: { scenario: Overview }): View {
  const { name, settings } = scenario;
  const [template, setTemplate] = useState<ScenarioInput>();
  const { error, run } = useAction();
  const onControl = settings.serve === "control";
  const switchOver = (): Promise<unknown> =>
    change("PATCH", scenarioPath(name), { serve: onControl ? "policy" : "control" });
  const startTemplate = async (): Promise<void> => {
    const { arms } = await call<ArmPage>("GET", scenarioPath(name, `/arms?sort=listed&limit=${TEMPLATE_ARMS}`));
    setTemplate({ ...settings, serve: undefined, arms: arms.map(({ arm }) => arm) });
  };
  return (
    <>
      <Problem error={error} />
      <Card
        title="Serving"
        note={
          onControl
            ? "Everyone gets the control arm, or a random arm if none is marked as the control."
            : "The policy is choosing. In an emergency, give everyone the control arm (or a random one, if none is marked). Nothing learned is lost."
        }
        actions={
          <button type="button" onClick={() => run(switchOver)}>
            {onControl ? "Serve the policy" : "Serve only the control"}
          </button>
        }
      />
      <SettingsForms scenario={scenario} />
      <Keys name={name} />
      <Card
        title="Template"
        note={`Reuse these settings, and up to ${TEMPLATE_ARMS} arms, for new scenarios.`}
        actions={
          <button type="button" onClick={() => run(startTemplate)}>
            Save as a template
          </button>
        }
      />
      {template && (
        <TemplateDialog
          template={{ title: name, description: "", scenario: template }}
          onClose={() => setTemplate(undefined)}
        />
      )}
      <Card
        title="Reset or delete"
        note="Neither can be undone. Export the log first if you want to keep it."
        actions={
          <>
            <Confirm
              label="Reset"
              word={name}
              question={`Reset ${name}?`}
              onConfirm={() =>
                change("POST", scenarioPath(name, "/reset")).then(() => location.assign(`#/scenarios/${name}`))
              }
            >
              Every decision, and all that was learned, is erased. Arms, settings and keys stay.
            </Confirm>
            <Confirm
              label="Delete"
              word={name}
              question={`Delete ${name}?`}
              onConfirm={() => call("DELETE", scenarioPath(name)).then(() => location.assign("#/"))}
            >
              The scenario and all its data are erased. Pages that use it will show their default content.
            </Confirm>
          </>
        }
      />
    </>
  );
}
