import { expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.ts";
import { serviceWith } from "../support/service.ts";

const ARMS = Array.from({ length: 100 }, (_, i) => ({ id: `arm${i}`, item: `item${i}` }));
const ITEMS = ARMS.map(({ item }) => item);
const PAGES_A_SECOND = 5;
const SECONDS = 400;
/** Even arms are clicked at once, and odd arms more often but near the end of the window. */
const KINDS = [
  { rate: 0.1, delaySeconds: 0 },
  { rate: 0.3, delaySeconds: 8 },
];

/** Makes each observation take this long to learn, and returns how many each kind of arm has taught, and their rewards. */
function slowDown(object, milliseconds) {
  const taught = KINDS.map(() => ({ count: 0, reward: 0 }));
  const { learner } = object.keeper.ledger;
  const [learn, setAlarm] = [learner.learn.bind(learner), object.setAlarm.bind(object)];
  let busyUntil = 0;
  learner.learn = (batch) => {
    busyUntil = object.clock.time + milliseconds * batch.length;
    for (const { chosen, weight, reward } of batch) {
      taught[chosen.row % 2].count += weight;
      taught[chosen.row % 2].reward += reward;
    }
    learn(batch);
  };
  vi.spyOn(object, "setAlarm").mockImplementation((time) => setAlarm(Math.max(time, busyUntil)));
  return taught;
}

test("a scenario that outruns its learner keeps deciding, counts exactly and learns from an unbiased sample", async () => {
  const service = await serviceWith({ arms: ARMS });
  // Half the pace of the traffic, so that one pass takes forty seconds.
  const taught = slowDown(service.object("s"), 4);
  const random = new Random(1);
  const sent = ARMS.map(({ id, item }) => ({ id, item, decisions: 0, reward: 0 }));
  const clicksAt = Array.from({ length: SECONDS + 10 }, () => []);
  for (const [second, clicks] of clicksAt.entries()) {
    for (let page = 0; second < SECONDS && page < PAGES_A_SECOND; page++) {
      const { choices } = await service.decide("s", { items: ITEMS });
      for (const [arm, { token }] of choices.entries()) {
        const { rate, delaySeconds } = KINDS[arm % 2];
        sent[arm].decisions++;
        if (random.uniform() >= rate) continue;
        sent[arm].reward++;
        clicksAt[second + delaySeconds].push({ token });
      }
    }
    await service.reward(clicks);
    await service.pass(1);
  }
  // Without sampling, the backlog would take as long again as the traffic did.
  await service.pass(SECONDS / 2);

  const { arms, decisions, learned, pipeline } = await service.stats("s");
  expect(arms).toEqual(sent);
  expect(learned + pipeline.skipped).toBe(decisions);
  expect(learned / decisions).toBeGreaterThan(0.4);
  expect(learned / decisions).toBeLessThan(0.7);
  for (const [kind, { count, reward }] of taught.entries()) {
    const { rate } = KINDS[kind];
    expect(count).toBe(learned / 2);
    expect(Math.abs(reward / count - rate)).toBeLessThan(3 * Math.sqrt((rate * (1 - rate)) / count));
  }

  await service.decide("s", { items: ITEMS });
  await service.pass(20);
  expect((await service.stats("s")).learned).toBe(learned + ITEMS.length);
});
