import * as v from "valibot";
import { evaluateSchema } from "../admin/evaluate.ts";
import { eraseSchema, logQuerySchema, NEXT_HEADER } from "../admin/log.ts";
import { retrainSchema } from "../admin/state.ts";
import { fields } from "../core/input.ts";
import { featuresSchema } from "../core/json.ts";
import { settingsFields } from "../core/settings.ts";
import { importSchema } from "../history/import.ts";
import { FORMATS } from "../log/export.ts";
import { count, counts, instant, noted, number, probability, text, view } from "./answers.ts";
import type { Group } from "./operation.ts";

const S = "/v1/scenarios/{name}";
const BYTES = ["application/octet-stream"];
const { policy } = settingsFields;

const status = v.picklist(["joined", "late", "pending", "unrewarded", "unseen", "unknown"]);
const reward = v.object({
  time: instant,
  value: number,
  event: v.optional(text),
  id: v.optional(text),
  late: v.boolean(),
});
const choice = v.object({
  slot: count,
  item: v.optional(text),
  arm: text,
  probability,
  path: text,
  why: text,
  eligible: count,
  status,
  reward: number,
  final: v.boolean(),
  learned: v.boolean(),
  rewards: v.array(reward),
});
const finding = v.object({
  status,
  explanation: text,
  id: v.optional(text),
  time: v.optional(instant),
  windowCloses: v.optional(instant),
  holdout: v.optional(v.boolean()),
  context: v.optional(noted(featuresSchema, "Only for the admin.")),
  choices: v.optional(v.array(choice)),
});

const figure = { estimate: v.nullable(number), interval: v.nullable(v.tuple([number, number])) };
const evaluation = v.looseObject({
  events: count,
  results: v.array(v.looseObject({ policy: text, ...figure, supported: v.boolean(), versusLogged: v.object(figure) })),
  best: v.nullable(text),
  verdict: text,
  notes: v.array(text),
  fields: v.array(view),
  truncated: v.boolean(),
});

const retraining = v.object({
  state: v.picklist(["none", "running", "done", "failed", "cancelled"]),
  policy,
  choices: v.optional(count),
  progress: v.optional(probability),
  reason: v.optional(text),
});
const restoring = v.object({ state: v.picklist(["none", "uploading", "replacing"]), pages: v.optional(count) });

export const LOG: Group = {
  name: "Log, history and backups",
  description: `A page that is not the last has the header ${NEXT_HEADER}. Send its value as after.`,
  access: "admin",
  operations: {
    [`GET ${S}/decisions/{id}`]: {
      id: "lookUpDecision",
      summary: "See what became of a decision, by its id, event id or token",
      answer: finding,
      access: "admin or key",
    },
    [`GET ${S}/log`]: {
      id: "exportLog",
      summary: "Download the log",
      query: logQuerySchema.entries,
      answer: Object.values(FORMATS).map(({ type }) => type.split(";")[0]),
    },
    [`POST ${S}/log/erase`]: {
      id: "eraseVisitor",
      summary: "Erase a visitor's decisions",
      body: eraseSchema,
      answer: v.object({ erased: count, next: v.optional(noted(text, "While present, send it as after.")) }),
    },
    [`POST ${S}/evaluate`]: {
      id: "evaluate",
      summary: "Estimate what other policies would have earned",
      body: evaluateSchema,
      answer: evaluation,
    },
    [`POST ${S}/import`]: {
      id: "importHistory",
      summary: "Learn from past events, or from totals",
      body: importSchema,
      answer: v.object({ source: text, ...counts("imported", "repeated", "skipped") }),
    },
    [`GET ${S}/import`]: {
      id: "getImports",
      summary: "See what became of imported history",
      answer: v.object({
        state: v.picklist(["none", "probation", "retrained", "contradicted", "outgrown"]),
        sources: v.array(v.object({ source: text, rows: count })),
      }),
    },
    [`POST ${S}/retrain`]: {
      id: "retrain",
      summary: "Train a policy afresh on the log",
      body: fields({ ...retrainSchema.entries, policy }),
      answer: retraining,
    },
    [`GET ${S}/retrain`]: { id: "getRetraining", summary: "Follow a retraining", answer: retraining },
    [`DELETE ${S}/retrain`]: { id: "cancelRetraining", summary: "Cancel a retraining", answer: retraining },
    [`GET ${S}/backup`]: {
      id: "backUp",
      summary: "Download a page of a backup",
      query: { after: v.optional(text) },
      answer: BYTES,
    },
    [`POST ${S}/restore`]: { id: "restore", summary: "Upload a backup's next page", body: BYTES, answer: restoring },
    [`GET ${S}/restore`]: { id: "getRestoring", summary: "Follow a restore", answer: restoring },
  },
};
