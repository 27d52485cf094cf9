import * as v from "valibot";
import { rangeSchema } from "../admin/insight.ts";
import { templateSchema } from "../admin/templates.ts";
import { fields } from "../core/input.ts";
import { scenarioSchema } from "../core/settings.ts";
import { armQuerySchema } from "../insight/arms.ts";
import { questionSchema } from "../insight/explain.ts";
import { text, view } from "./answers.ts";
import type { Group } from "./operation.ts";
import { listed } from "./operations-admin.ts";

const S = "/v1/scenarios/{name}";
const template = v.looseObject({ id: text, title: text, description: text, scenario: scenarioSchema });

export const CONSOLE: Group = {
  name: "Console",
  description: "What the console shows. Answers given as a plain object follow its pages, and may change with them.",
  access: "admin",
  operations: {
    "POST /v1/session": { id: "signIn", summary: "Trade the admin key for a session cookie" },
    "GET /v1/session": { id: "checkSession", summary: "Check a key or a session" },
    "DELETE /v1/session": { id: "signOut", summary: "End the session" },
    "GET /v1/algorithms": {
      id: "getAlgorithms",
      summary: "Where each algorithm is in use",
      answer: v.object({ scenarios: v.array(listed({})) }),
    },
    [`GET ${S}/overview`]: { id: "getScenarioOverview", summary: "One scenario's state", answer: view },
    [`GET ${S}/timeline`]: {
      id: "getTimeline",
      summary: "Traffic and rewards over time",
      query: { range: rangeSchema },
      answer: view,
    },
    [`GET ${S}/arms`]: {
      id: "getArms",
      summary: "A page of arms, with estimates",
      query: armQuerySchema.entries,
      answer: view,
    },
    [`GET ${S}/segments`]: { id: "getSegments", summary: "Which arm suits which visitors", answer: view },
    [`POST ${S}/explain`]: {
      id: "explain",
      summary: "What a context would get, and why",
      body: questionSchema,
      answer: view,
    },
    "GET /v1/templates": {
      id: "listTemplates",
      summary: "List scenario templates",
      answer: v.object({ templates: v.array(template) }),
    },
    "PUT /v1/templates/{id}": {
      id: "putTemplate",
      summary: "Save a template",
      body: fields({ ...templateSchema.entries, scenario: scenarioSchema }),
    },
    "DELETE /v1/templates/{id}": { id: "deleteTemplate", summary: "Delete a template" },
  },
};
