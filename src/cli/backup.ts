import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeMultiStream } from "@msgpack/msgpack";
import type { Command } from "commander";
import { type BackupPage, openPage } from "../backup/page.ts";
import { pack } from "../core/codec.ts";
import { InputError } from "../core/input.ts";
import { scenarioPath } from "../remote/service.ts";
import { scenarioExists } from "../remote/tasks.ts";
import { Connection } from "./connection.ts";
import { download } from "./download.ts";
import { pagesOf } from "./pages.ts";
import { Progress } from "./progress.ts";
import { confirm, type RemoteFlags, remoteCommand, show, YES_FLAG } from "./remote-command.ts";

const POLL_MS = 500;

async function backup(name: string, file: string, flags: RemoteFlags): Promise<void> {
  async function* checked(): AsyncGenerator<Uint8Array> {
    for await (const page of pagesOf(new Connection(flags), scenarioPath(name, "/backup"))) {
      openPage(page);
      yield page;
    }
  }
  await download(checked(), file, flags);
}

async function* pagesIn(file: string): AsyncGenerator<Uint8Array> {
  try {
    for await (const page of decodeMultiStream(createReadStream(file, { highWaterMark: 2 ** 22 }))) yield pack(page);
  } catch (error) {
    throw "syscall" in (error as Error) ? error : new InputError(`${file} is not a backup, or is damaged`);
  }
}

/** How many pages the file has. It throws unless they are one whole backup. */
async function check(file: string): Promise<number> {
  let latest: BackupPage | undefined;
  for await (const bytes of pagesIn(file)) {
    const page = openPage(bytes);
    if (page.number !== (latest?.number ?? -1) + 1 || page.id !== (latest ?? page).id)
      throw new InputError(`${file} has pages that are missing or of another backup; use another copy`);
    latest = page;
  }
  if (!latest?.last) throw new InputError(`${file} ends before the backup does; use another copy`);
  return latest.number + 1;
}

async function restore(name: string, file: string, flags: RemoteFlags): Promise<void> {
  const service = new Connection(flags);
  const path = scenarioPath(name, "/restore");
  const pages = await check(file);
  if (await scenarioExists(service, name))
    await confirm(flags, `replaces the arms, settings, log and model of ${name}`);
  else await service.json("PUT", scenarioPath(name), { arms: [] });

  const progress = new Progress("Restoring", pages);
  try {
    let sent = 0;
    for await (const page of pagesIn(file)) {
      await service.json("POST", path, page);
      progress.update(++sent);
    }
    while ((await service.json<{ state: string }>("GET", path)).state === "replacing") {
      progress.update(pages, "(the service is putting the records in place)");
      await sleep(POLL_MS);
    }
  } finally {
    progress.finish();
  }
  show(flags, { restored: name, pages }, `Restored ${name} from ${file}.`);
}

export function register(program: Command): void {
  remoteCommand(program, "backup <scenario> <file>", "save a scenario's arms, settings, counts, log and model").action(
    backup,
  );
  remoteCommand(program, "restore <scenario> <file>", "replace a scenario with a backup, or make it from one")
    .option(...YES_FLAG)
    .action(restore);
}
