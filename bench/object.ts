/** One scenario's object on workerd's SQLite, under `auto` with 10 arms and 8 context fields. */
import { runInObject } from "./support/run-in-object.ts";

const TRAFFIC = [
  { perSecond: 1_000, isolates: 100, seconds: 100 },
  { perSecond: 10_000, isolates: 500, seconds: 40 },
];

for (const traffic of TRAFFIC) {
  const busy = await runInObject("object", { ...traffic, windowSeconds: 30, clickSeconds: 10 });
  console.log(
    `Joining and learning at ${traffic.perSecond} decisions a second from ${traffic.isolates} isolates: ${busy.perSecond.toFixed(0)} for each second of work, with their rewards (${busy.learned} of ${busy.decisions} learned). Waking with that model: ${busy.wakeMs.toFixed(0)} ms.`,
  );
}
const pending = await runInObject("object", {
  perSecond: 10_000,
  isolates: 1,
  seconds: 100,
  windowSeconds: 600,
  clickSeconds: 0.1,
});
console.log(
  `Waking with ${pending.decisions - pending.learned} pending decisions, up to a published snapshot: ${pending.wakeMs.toFixed(0)} ms.`,
);
