import type { Command } from "commander";
import { quote } from "../core/input.ts";
import { onDisk } from "../files/disk.ts";
import { readJson } from "../files/json-file.ts";
import { segment } from "../remote/service.ts";
import { EXIT, Failure } from "./exit.ts";
import { formatTable, printJson } from "./print.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

interface Templates {
  readonly templates: { id: string; title: string; description: string; scenario: unknown }[];
}

const PATH = "/v1/templates";

export function register(program: Command): void {
  const templates = program.command("templates").description("keep scenarios to start new ones from");
  remoteCommand(templates, "list", "list the templates").action(async (flags: RemoteFlags) => {
    const answer = await ask<Templates>(flags, "GET", PATH);
    const rows = answer.templates.map(({ id, title, description }) => [id, title, description]);
    show(flags, answer, formatTable(["template", "title", "description"], rows));
  });
  remoteCommand(templates, "get <id>", "print a template's scenario as JSON that `put` takes").action(
    async (id: string, flags: RemoteFlags) => {
      const template = (await ask<Templates>(flags, "GET", PATH)).templates.find((each) => each.id === id);
      if (!template) throw new Failure(`no template has the id ${quote(id)}`, EXIT.notFound);
      printJson(template.scenario);
    },
  );
  remoteCommand(templates, "put <id> <file>", "save a scenario's JSON file as a template")
    .option("--title <text>", "default: the id")
    .option("--description <text>", "what it is for")
    .action(async (id: string, file: string, flags: RemoteFlags & { title?: string; description?: string }) => {
      const { title = id, description } = flags;
      await ask(flags, "PUT", `${PATH}/${segment(id)}`, { title, description, scenario: await readJson(onDisk(file)) });
      show(flags, { saved: id }, `Saved ${id}.`);
    });
  remoteCommand(templates, "delete <id>", "delete a template").action(async (id: string, flags: RemoteFlags) => {
    await ask(flags, "DELETE", `${PATH}/${segment(id)}`);
    show(flags, { deleted: id }, `Deleted ${id}.`);
  });
}
