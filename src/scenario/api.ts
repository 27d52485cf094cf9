import type { Env } from "../platform.ts";
import { deadLetterOperations } from "../registry/dead-letters.ts";
import { nameOperations } from "../registry/names.ts";
import { sessionOperations } from "../registry/sessions.ts";
import { templateOperations } from "../registry/templates.ts";
import { webhookOperations } from "../registry/webhooks.ts";
import { type Remote, remote } from "./calls.ts";
import { insightOperations } from "./insight-operations.ts";
import { keyOperations } from "./key-operations.ts";
import { logOperations } from "./log-operations.ts";
import { scenarioOperations } from "./operations.ts";

/** All that each kind of object answers. A feature adds its own table here. */
export const SCENARIO_OPERATIONS = {
  ...scenarioOperations,
  ...keyOperations,
  ...logOperations,
  ...insightOperations,
};

export const REGISTRY_OPERATIONS = {
  ...nameOperations,
  ...deadLetterOperations,
  ...sessionOperations,
  ...templateOperations,
  ...webhookOperations,
};

export function scenarioObject({ SCENARIOS }: Env, name: string): Remote<typeof SCENARIO_OPERATIONS> {
  return remote(() => SCENARIOS.getByName(name));
}

export function registryObject({ REGISTRY }: Env): Remote<typeof REGISTRY_OPERATIONS> {
  return remote(() => REGISTRY.getByName("registry"));
}
