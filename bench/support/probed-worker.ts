/** The service, pausing for the inspector where an object holds most: as it stores its arms or learner, or publishes. */
import { Learner } from "../../src/core/learner.ts";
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
  put.call(this, key, ["catalogue", "learner", "import/probation"].includes(key) ? probe.pause(value) : value);
};

const { publish } = Learner.prototype;
Learner.prototype.publish = function () {
  const bytes = publish.call(this);
  // Its caller makes a copy.
  return probe.pause([bytes, bytes.slice()])[0];
};
