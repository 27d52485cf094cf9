import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import type { Template } from "../../registry/starter-templates.ts";
import { change } from "../api.ts";
import { span } from "../format.ts";
import { useData } from "../hooks.ts";
import { Confirm, Dialog } from "../parts/dialog.tsx";
import { Form } from "../parts/form.tsx";
import { Lines, Text } from "../parts/inputs.tsx";
import { Await, Empty, Page, type View } from "../parts/layout.tsx";
import { pretty, typedJson } from "../typed.ts";

type Unsaved = Omit<Template, "id"> & { readonly id?: string };

export function TemplateDialog({ template, onClose }: { template: Unsaved; onClose(): void }): View {
  const [title, setTitle] = useState(template.title);
  const [description, setDescription] = useState(template.description);
  const [scenario, setScenario] = useState(pretty(template.scenario));
  const save = async (): Promise<void> => {
    const id = template.id ?? `t${Date.now().toString(36)}`;
    await change("PUT", `/v1/templates/${id}`, { title, description, scenario: typedJson(scenario, "The scenario") });
    onClose();
  };
  return (
    <Dialog title={template.id ? "Edit template" : "New template"} onClose={onClose}>
      <Form submit="Save template" onSubmit={save}>
        <Text label="Title" required value={title} onChange={setTitle} />
        <Text label="Description" value={description} onChange={setDescription} />
        <Lines
          label="Scenario"
          hint="Arms, reward and policy, as JSON."
          rows={12}
          value={scenario}
          onChange={setScenario}
        />
      </Form>
    </Dialog>
  );
}

export function TemplateCards({ onEdit }: { onEdit?(template: Template): void }): View {
  const card = (template: Template): View => {
    const { id, title, description, scenario } = template;
    return (
      <article key={id} class="card template" aria-label={title}>
        <h3>{title}</h3>
        <p>{description}</p>
        <small>
          {plural(scenario.arms.length, "arm")} · rewards within {span(scenario.reward?.windowSeconds ?? 600)}
        </small>
        <div class="row">
          <a class="button" href={`#/new/${id}`}>
            Use
          </a>
          {onEdit && (
            <button type="button" onClick={() => onEdit(template)}>
              Edit
            </button>
          )}
          {onEdit && (
            <Confirm
              label="Delete"
              question={`Delete ${title}?`}
              onConfirm={() => change("DELETE", `/v1/templates/${id}`)}
            >
              Scenarios that were made from it stay as they are.
            </Confirm>
          )}
        </div>
      </article>
    );
  };
  return (
    <Await loaded={useData<{ templates: Template[] }>("/v1/templates", 0)}>
      {({ templates }) =>
        templates.length > 0 ? <div class="cards">{templates.map(card)}</div> : <Empty>There are no templates.</Empty>
      }
    </Await>
  );
}

export function TemplatesPage(): View {
  const [edited, setEdited] = useState<Unsaved>();
  const blank = { title: "", description: "", scenario: { arms: [{ id: "a" }, { id: "b" }] } };
  return (
    <Page
      title="Templates"
      note="Starting points for new scenarios. You can also save one from a scenario's settings."
      actions={
        <button type="button" class="primary" onClick={() => setEdited(blank)}>
          New template
        </button>
      }
    >
      <TemplateCards onEdit={setEdited} />
      {edited && <TemplateDialog template={edited} onClose={() => setEdited(undefined)} />}
    </Page>
  );
}
