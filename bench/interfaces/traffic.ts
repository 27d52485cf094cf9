import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../src/core/random.ts";
import type { Caller } from "../../test/support/caller.ts";
import { clicks, visitor } from "../support/shop.ts";

/** Makes a scenario, and waits until it has learned from this many visitors. With items, each sees one of them. */
export async function visited(service: Caller, name: string, arms, visitors: number) {
  await service.put(name, { arms, reward: { windowSeconds: 2 } });
  const random = new Random(1);
  const visit = async () => {
    const [context, { item }] = [visitor(random, 8), arms[random.below(arms.length)]];
    const { choices } = await service.decide(name, { context, items: item && [item] });
    return clicks(random, context, choices[0].arm) ? [{ token: choices[0].token }] : [];
  };
  for (let made = 0; made < visitors; made += 50) {
    const rewards = (await Promise.all(Array.from({ length: 50 }, visit))).flat();
    if (rewards.length > 0) await service.reward(rewards);
  }
  for (let tries = 0; tries < 300; tries++) {
    const { learned, pipeline } = await service.stats(name);
    if (learned + pipeline.skipped >= visitors) return;
    await sleep(500);
  }
  throw new Error(`${name} has not learned from its ${visitors} visitors.`);
}
