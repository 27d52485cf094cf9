import { InputError } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Store } from "../ledger/store.ts";
import { Shelf } from "./shelf.ts";
import { STARTER_TEMPLATES, type Template } from "./starter-templates.ts";

/** `null` marks a starter template that has been deleted. */
const shelf = new Shelf<Template | null>("template");

function templates(store: Store): Template[] {
  const changed = shelf.ids(store);
  const untouched = STARTER_TEMPLATES.filter(({ id }) => !changed.includes(id));
  return [...untouched, ...shelf.all(store).flatMap((template) => template ?? [])];
}

export const templateOperations = {
  templates: (store: Store): string => JSON.stringify({ templates: templates(store) }),

  putTemplate(store: Store, template: Template): void {
    if (templates(store).filter(({ id }) => id !== template.id).length >= LIMITS.templates)
      throw new InputError(`a service has at most ${LIMITS.templates} templates; delete one first`, "conflict");
    shelf.put(store, template.id, template);
  },

  removeTemplate(store: Store, id: string): void {
    if (!templates(store).some((template) => template.id === id))
      throw new InputError("no template has this id; list them with GET /v1/templates", "not_found");
    if (STARTER_TEMPLATES.some((starter) => starter.id === id)) shelf.put(store, id, null);
    else shelf.delete(store, id);
  },
};
