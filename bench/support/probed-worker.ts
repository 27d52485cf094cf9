/** The service, pausing for the inspector where an object holds most: as it stores its arms or learner, or publishes. */
import { SCENARIO_OPERATIONS } from "../../src/scenario/api.ts";
import { SqlStore } from "../../src/scenario/sql-store.ts";

export { default, RegistryObject, ScenarioObject } from "../../src/worker.ts";

const probe = {
  pause<Value>(alive: Value): Value {
    // biome-ignore lint/suspicious/noDebugger: bench/memory.ts measures here.
    debugger;
    return alive;
  },
};

const { put } = SqlStore.prototype;
SqlStore.prototype.put = function (key, value) {
  put.call(this, key, /^(base\/)?(catalogue|learner|probation)$/.test(key) ? probe.pause(value) : value);
};

const { publish } = SCENARIO_OPERATIONS;
SCENARIO_OPERATIONS.publish = (keeper, held) => {
  const publication = publish(keeper, held);
  // A model is copied once as it is packed.
  return publication?.model ? probe.pause([publication, publication.model.slice()])[0] : publication;
};
