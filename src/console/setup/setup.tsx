import { useState } from "preact/hooks";
import type { Arm } from "../../core/arm.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ScenarioInput } from "../../core/settings.ts";
import type { Overview } from "../../insight/overview.ts";
import type { Template } from "../../registry/starter-templates.ts";
import { scenarioPath } from "../../remote/service.ts";
import { scenarioExists } from "../../remote/tasks.ts";
import { change, service } from "../api.ts";
import { useData } from "../hooks.ts";
import { Form } from "../parts/form.tsx";
import { Select, Text } from "../parts/inputs.tsx";
import { Await, Card, Page, type View } from "../parts/layout.tsx";
import { pictureField } from "../parts/picture.tsx";
import { ArmsInput, withPayloadField } from "./arms-input.tsx";
import { BulkArms } from "./bulk-arms.tsx";
import { Install } from "./install.tsx";
import { type PolicyDraft, PolicyInput } from "./policy-input.tsx";
import { draftOfReward, RewardInput, rewardOfDraft } from "./reward-input.tsx";

const STEPS = ["Arms", "Reward", "Policy", "Go live"];
const BLANK: ScenarioInput = { arms: [{ id: "" }, { id: "" }] };

/** Creating is a PUT, which would replace a scenario of the same name. */
async function checkIsFree(name: string): Promise<void> {
  if (await scenarioExists(service, name))
    throw new Error(`A scenario named ${name} exists already; choose another name`);
}

function checkArms(arms: readonly Arm[]): void {
  if (arms.length < 2) throw new Error("Add at least two arms, so that there is a choice to make");
  const seen = new Set<string>();
  const repeated = arms.find(({ id }) => seen.size === seen.add(id).size);
  if (repeated) throw new Error(`Two arms have the id ${repeated.id}; give each its own`);
}

/** A starter's pictures are served from here, and must load on the owner's site too. */
function withDemoPicture(arm: Arm): Arm {
  const [field = "", address] = pictureField(arm) ?? [];
  return address?.startsWith("/demo/pictures/") ? withPayloadField(arm, field, location.origin + address) : arm;
}

function GoLive({ name }: { name: string }): View {
  return (
    <>
      <Await loaded={useData<Overview>(scenarioPath(name, "/overview"), 2)}>
        {(scenario) => <Install scenario={scenario} />}
      </Await>
      <div>
        <a class="button primary" href={`#/scenarios/${name}`}>
          Open {name}
        </a>
      </div>
    </>
  );
}

interface StepsProps {
  readonly templates: readonly Template[];
  readonly template?: Template;
  readonly name: string;
  setName(name: string): void;
}

function Steps({ templates, template, name, setName }: StepsProps): View {
  const start = template?.scenario ?? BLANK;
  const [step, setStep] = useState(0);
  const [arms, setArms] = useState<readonly Arm[]>(start.arms.map(withDemoPicture));
  const [bulk, setBulk] = useState(false);
  const [reward, setReward] = useState(draftOfReward(start.reward));
  const [policy, setPolicy] = useState<PolicyDraft>({
    policy: start.policy ?? { name: "auto" },
    holdout: start.holdout ?? 0.05,
    edgeContext: start.edgeContext ?? [],
  });
  const tidyArms = (): Arm[] => arms.map((arm) => ({ ...arm, id: arm.id.trim() }));
  const after = (check: () => unknown) => async (): Promise<void> => {
    await check();
    setStep(step + 1);
  };
  const create = async (): Promise<void> => {
    await checkIsFree(name);
    await change("PUT", scenarioPath(name), { ...start, arms: tidyArms(), reward: rewardOfDraft(reward), ...policy });
  };
  const back = (
    <button type="button" onClick={() => setStep(step - 1)}>
      Back
    </button>
  );
  const titles = { "": "Nothing", ...Object.fromEntries(templates.map(({ id, title }) => [id, title])) };

  return (
    <Page title={step === 0 ? "New scenario" : `New scenario: ${STEPS[step].toLowerCase()}`}>
      <ol class="steps">
        {STEPS.map((label, place) => (
          <li key={label} class={place < step ? "done" : undefined} aria-current={place === step ? "step" : undefined}>
            {label}
          </li>
        ))}
      </ol>
      {step === 0 && (
        <Card title="What can be shown?" note="Each option is an arm. You can add, pause and change arms later.">
          <Form submit="Next" onSubmit={after(() => checkIsFree(name).then(() => checkArms(tidyArms())))}>
            <div class="fields">
              <Text
                label="Scenario name"
                required
                placeholder="home-cover"
                pattern={`[A-Za-z0-9][\\w\\-]{0,${LIMITS.nameCharacters - 1}}`}
                hint="Letters, digits, - and _. Your pages will use it."
                value={name}
                onChange={setName}
              />
              <Select<string>
                label="Start from"
                options={titles}
                value={template?.id ?? ""}
                onChange={(id) => location.assign(`#/new/${id}`)}
              />
            </div>
            <ArmsInput arms={arms} onChange={setArms} />
            <div class="row">
              <button type="button" onClick={() => setArms([...arms, { id: "" }])}>
                Add an arm
              </button>
              <button type="button" onClick={() => setBulk(true)}>
                Paste or upload
              </button>
            </div>
          </Form>
          {bulk && (
            <BulkArms note="They replace the arms in the list." onUse={setArms} onClose={() => setBulk(false)} />
          )}
        </Card>
      )}
      {step === 1 && (
        <Card title="What counts as success?" note="Traffic moves to the arms that earn the most of this.">
          <Form submit="Next" buttons={back} onSubmit={after(() => rewardOfDraft(reward))}>
            <RewardInput reward={reward} onChange={setReward} />
          </Form>
        </Card>
      )}
      {step === 2 && (
        <Card title="How should it learn?" note="The defaults suit most sites.">
          <Form submit="Create scenario" buttons={back} onSubmit={after(create)}>
            <PolicyInput draft={policy} onChange={setPolicy} />
          </Form>
        </Card>
      )}
      {step === 3 && <GoLive name={name} />}
    </Page>
  );
}

export function Setup({ template }: { template?: string }): View {
  const [name, setName] = useState("");
  return (
    <Await loaded={useData<{ templates: Template[] }>("/v1/templates", 0)}>
      {({ templates }) => (
        <Steps
          key={template}
          name={name}
          setName={setName}
          templates={templates}
          template={templates.find(({ id }) => id === template)}
        />
      )}
    </Await>
  );
}
