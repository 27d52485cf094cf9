import { execFileSync } from "node:child_process";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startWorkerd } from "../../test/support/workerd.ts";

/** This program's own workerd. */
function childProcess() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss=,comm="], { encoding: "utf8" }).trim().split("\n");
  const [pid, , kilobytes] = rows
    .map((row) => row.trim().split(/\s+/))
    .find(([, parent, , command]) => Number(parent) === process.pid && command.endsWith("workerd"));
  return { pid: Number(pid), megabytes: Number(kilobytes) / 1024 };
}

/** The service in real workerd, with its objects on disk in `folder`, and a quick way to post to it. */
export async function runService(folder: string, entry?: string) {
  const worker = {
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    assets: undefined,
    unsafeInspectorProxy: true,
  };
  const service = await startWorkerd({ entry, worker, durableObjectsPersist: folder, inspectorPort: 0 });
  const { hostname: host, port } = await service.miniflare.unsafeGetDirectURL("edgebandit");
  const agent = new Agent({ keepAlive: true });
  return Object.assign(service, {
    process: childProcess,
    async post(path: string, body: unknown) {
      const response = await new Promise((resolve, reject) =>
        request({ host, port, path, agent, method: "POST" }, resolve).on("error", reject).end(JSON.stringify(body)),
      );
      const answer = await json(response);
      if (response.statusCode >= 300) throw new Error(`${path}: ${JSON.stringify(answer)}`);
      return answer;
    },
    /** The scenario's stats once they pass `test`, or as they stand after three minutes. */
    async settled(name: string, test) {
      for (let tries = 0; tries < 360 && !test(await service.stats(name)); tries++) await sleep(500);
      return service.stats(name);
    },
  });
}
