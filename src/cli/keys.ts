import type { Command } from "commander";
import { scenarioPath, segment } from "../remote/service.ts";
import { formatTable } from "./print.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

export function register(program: Command): void {
  const keys = program.command("keys").description("list, create and revoke a scenario's keys");
  remoteCommand(keys, "list <scenario>", "list the keys' ids").action(async (name: string, flags: RemoteFlags) => {
    const answer = await ask<{ keys: { id: string; created: string }[] }>(flags, "GET", scenarioPath(name, "/keys"));
    show(
      flags,
      answer,
      formatTable(
        ["id", "created"],
        answer.keys.map(({ id, created }) => [id, created]),
      ),
    );
  });
  remoteCommand(keys, "create <scenario>", "make a key and print it, this once").action(
    async (name: string, flags: RemoteFlags) => {
      const answer = await ask<{ key: string }>(flags, "POST", scenarioPath(name, "/keys"));
      show(flags, answer, answer.key);
    },
  );
  remoteCommand(keys, "revoke <scenario> <id>", "revoke a key").action(
    async (name: string, id: string, flags: RemoteFlags) => {
      await ask(flags, "DELETE", scenarioPath(name, `/keys/${segment(id)}`));
      show(flags, { revoked: id }, `Revoked ${id}.`);
    },
  );
}
