import type { Command } from "commander";
import type { Alert } from "../monitor/alert.ts";
import { scenarioPath, segment } from "../remote/service.ts";
import { EXIT } from "./exit.ts";
import { listFlag } from "./flags.ts";
import { formatTable, printable } from "./print.ts";
import { ask, type RemoteFlags, remoteCommand, show } from "./remote-command.ts";

const WEBHOOKS = "/v1/webhooks";

async function alerts(flags: RemoteFlags & { all?: boolean }): Promise<void> {
  const answer = await ask<{ alerts: Alert[] }>(flags, "GET", "/v1/alerts");
  const shown = answer.alerts.filter(({ ended }) => flags.all || !ended);
  const rows = shown.map(({ scenario, monitor, started, ended = "", message }) => [
    scenario,
    monitor,
    started,
    ended,
    message,
  ]);
  const table = formatTable(["scenario", "alert", "started", "ended", "message"], rows);
  show(flags, { alerts: shown }, rows.length > 0 ? table : "No alert is firing.");
}

async function listWebhooks(flags: RemoteFlags): Promise<void> {
  const answer = await ask<{ webhooks: { id: string; host: string; scenarios?: string[] }[] }>(flags, "GET", WEBHOOKS);
  const rows = answer.webhooks.map(({ id, host, scenarios }) => [id, host, scenarios?.join(", ") ?? "all"]);
  show(flags, answer, formatTable(["id", "host", "scenarios"], rows));
}

async function addWebhook(url: string, flags: RemoteFlags & { scenarios?: string[]; mute?: string[] }): Promise<void> {
  const { scenarios, mute } = flags;
  const answer = await ask<{ id: string; secret: string }>(flags, "POST", WEBHOOKS, { url, scenarios, mute });
  show(flags, answer, `Added ${answer.id}. Its messages are signed with this secret, shown once:\n${answer.secret}`);
}

async function testWebhook(id: string, flags: RemoteFlags): Promise<void> {
  const attempt = await ask<{ ok: boolean; detail: string }>(flags, "POST", `${WEBHOOKS}/${segment(id)}/test`);
  show(flags, attempt, printable(`${attempt.ok ? "Delivered" : "Not delivered"}: ${attempt.detail}`));
  if (!attempt.ok) process.exitCode = EXIT.failed;
}

export function register(program: Command): void {
  remoteCommand(program, "alerts", "list the alerts that are firing")
    .option("--all", "also those that have ended")
    .action(alerts);
  remoteCommand(program, "check <scenario>", "have a scenario's monitors run soon").action(
    async (name: string, flags: RemoteFlags) =>
      show(flags, await ask(flags, "POST", scenarioPath(name, "/check")), "The monitors will run in a moment."),
  );

  const webhooks = program.command("webhooks").description("choose where alerts are sent");
  remoteCommand(webhooks, "list", "list the webhooks").action(listWebhooks);
  remoteCommand(webhooks, "add <address>", "send alerts to this address")
    .option("--scenarios <names>", "only these, with commas between them", listFlag)
    .option("--mute <alerts>", "kinds of alert to leave out, with commas between them", listFlag)
    .action(addWebhook);
  remoteCommand(webhooks, "test <id>", "send a test message").action(testWebhook);
  remoteCommand(webhooks, "remove <id>", "stop sending there").action(async (id: string, flags: RemoteFlags) => {
    await ask(flags, "DELETE", `${WEBHOOKS}/${segment(id)}`);
    show(flags, { removed: id }, `Removed ${id}.`);
  });
}
