/** The commands that call a service, beside a bare Node program that fetches the same route. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Caller } from "../../test/support/caller.ts";
import { startWorkerd } from "../../test/support/workerd.ts";
import { covers } from "../support/shop.ts";
import { printTable } from "../support/table.ts";
import { ARMS, writeArms, writeLog } from "./inputs.ts";
import { beside, edgebandit, figure, node, race } from "./timing.ts";
import { visited } from "./traffic.ts";

const BARE_FETCH = `const [url, method, file] = process.argv.slice(1);
fetch(url, { method, body: file && require("fs").readFileSync(file), headers: { authorization: "Bearer " + process.env.ADMIN_KEY } })
  .then(async (response) => { await response.arrayBuffer(); process.exit(Number(!response.ok)); })`;

export async function measure(folder: string): Promise<void> {
  const worker = { unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }], assets: undefined };
  const { miniflare, stop } = await startWorkerd({ worker, durableObjectsPersist: join(folder, "objects") });
  const url = (await miniflare.unsafeGetDirectURL("edgebandit")).origin;
  const service = new Caller((path, init) => fetch(url + path, init));
  const run = (words: string) => edgebandit(...words.split(" "), "--url", url);
  const rows: string[][] = [];
  const compare = async (label: string, input: string, words: string, route: string, rounds = 3): Promise<void> => {
    const [method, path, ...file] = route.split(" ");
    const bare = () => node("-e", BARE_FETCH, `${url}/v1/${path}`, method, ...file);
    const [ours, theirs] = await race([() => run(words), bare], rounds);
    rows.push([`\`${label}\``, input, ...beside(ours, theirs)]);
  };
  try {
    await visited(service, "few", ARMS, 500);
    const { id } = await service.decide("few");
    await visited(service, "busy", ARMS, 50_000);
    await visited(service, "many", covers(10_000), 500);
    for (const words of ["scenarios", "policies", "alerts", "webhooks list", "templates list", "dead-letters list"])
      await compare(words, "", words, `GET ${words.split(" ")[0]}`);
    await compare("keys list", "", "keys list few", "GET scenarios/few/keys");
    await compare("lookup", "", `lookup few ${id}`, `GET scenarios/few/decisions/${id}`);

    for (const [name, count] of [
      ["few", 10],
      ["many", 50_000],
    ] as const) {
      const [input, at] = [`${figure(count)} arms`, `scenarios/${name}`];
      const json = await writeArms(join(folder, "arms.json"), count);
      const table = await writeArms(join(folder, "arms.csv"), count);
      await compare("get", input, `get ${name}`, `GET ${at}`);
      await compare("arms list", input, `arms list ${name}`, `GET ${at}`);
      await compare("stats", input, `stats ${name}`, `GET ${at}/stats`);
      await compare("inspect overview", input, `inspect overview ${name}`, `GET ${at}/overview`);
      await compare("put", input, `put loaded ${json}`, `PUT scenarios/loaded ${json}`, 1);
      await compare("arms load", input, `arms load loaded ${table}`, `PUT scenarios/loaded ${json}`, 1);
      await writeFile(json, JSON.stringify({ upsert: [{ id: "film0-1", paused: null }] }));
      await compare("arms pause", input, "arms pause loaded film0-1", `PATCH scenarios/loaded/arms ${json}`);
    }

    const moves: string[][] = [];
    for (const [name, count] of [
      ["few", 500],
      ["busy", 50_000],
    ] as const) {
      const [input, file] = [`${figure(count)} decisions`, join(folder, "file")];
      const download = `GET scenarios/${name}/log`;
      for (const format of ["jsonl", "csv", "dsjson"])
        await compare(
          `log --format ${format}`,
          input,
          `log ${name} --format ${format} -o ${file}`,
          `${download}?format=${format}`,
          1,
        );
      await compare("evaluate --scenario", input, `evaluate --scenario ${name} --policy logged uniform`, download, 1);

      await service.put(`${name}-import`, { arms: ARMS });
      for (const words of [
        `backup ${name} ${file}`,
        `restore ${name}-copy ${file}`,
        `import ${name}-import ${await writeLog(join(folder, "log.csv"), "Table", count)}`,
        `retrain ${name}`,
        `erase ${name} nobody`,
      ]) {
        const { ms, cpuMs } = await run(words);
        moves.push([`\`${words.split(" ")[0]}\``, input, figure(ms), figure(cpuMs)]);
      }
    }
    printTable(["Command", "Input", "ms", "Bare fetch", "Ratio"], rows);
    printTable(["Command", "Input", "ms", "The command's own CPU ms"], moves);
  } finally {
    await stop();
  }
}
