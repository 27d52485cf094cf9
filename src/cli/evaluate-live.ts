import { type RewardRange, type RewardSettings, rewardRange } from "../core/reward.ts";
import { readJsonLines } from "../files/json-lines.ts";
import { scenarioPath } from "../remote/service.ts";
import type { LoggedEvent } from "../wire/event.ts";
import { Connection } from "./connection.ts";
import { type LogRange, logPages } from "./pages.ts";
import { Progress } from "./progress.ts";
import type { RemoteFlags } from "./remote-command.ts";

/** A live scenario's whole log, to be read once, and the range of its rewards. */
export async function openLiveLog(
  name: string,
  flags: RemoteFlags & Pick<LogRange, "from" | "to">,
): Promise<{ log: AsyncGenerator<LoggedEvent>; reward: RewardRange }> {
  const service = new Connection(flags);
  const { reward } = await service.json<{ reward: RewardSettings }>("GET", scenarioPath(name));
  async function* events(): AsyncGenerator<LoggedEvent> {
    const progress = new Progress("Choices evaluated");
    let count = 0;
    try {
      for await (const page of logPages(service, name, { from: flags.from, to: flags.to })) {
        for await (const event of readJsonLines(new TextDecoder().decode(page))) {
          progress.update(++count);
          yield event;
        }
      }
    } finally {
      progress.finish();
    }
  }
  return { log: events(), reward: rewardRange(reward) };
}
