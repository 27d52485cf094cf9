import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { LiveBandit } from "../../src/index.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

/** A site whose visitors reward an arm at `rate`, `delay(random)` milliseconds later. */
function site(scenario, seed = 1) {
  const random = new Random(seed + 1000);
  const state = { now: 0, due: [], live: undefined };
  state.live = new LiveBandit(scenario, { seed, now: () => state.now });
  state.run = (duration, step, visits, offers) => {
    const shown = {};
    for (const until = state.now + duration; state.now < until; state.now += step) {
      for (const { token } of state.due.filter(({ time }) => time <= state.now)) state.live.reward({ token });
      state.due = state.due.filter(({ time }) => time > state.now);
      for (let visit = 0; visit < visits; visit++) {
        const [{ arm, token }] = state.live.decide().choices;
        shown[arm] = (shown[arm] ?? 0) + ((visits * duration) / step) ** -1;
        if (random.uniform() < offers[arm].rate) state.due.push({ token, time: state.now + offers[arm].delay(random) });
      }
    }
    return shown;
  };
  return state;
}

const exponential = (mean) => (random) => -mean * Math.log(random.uniform());
const arms = [{ id: "a" }, { id: "b" }];
const week = { arms, policy: { name: "thompson" }, reward: { windowSeconds: 7 * 86400 } };

test("an arm whose rewards take nine minutes beats a worse one whose rewards take a second", () => {
  const shop = site({ arms });
  const offers = { a: { rate: 0.05, delay: () => 1000 }, b: { rate: 0.08, delay: () => 9 * MINUTE } };
  shop.run(180 * MINUTE, MINUTE / 2, 30, offers);
  expect(shop.run(20 * MINUTE, MINUTE / 2, 30, offers).b).toBeGreaterThan(0.8);
});

test("a seven-day window shifts traffic within hours", () => {
  const shop = site(week);
  const offers = { a: { rate: 0.03, delay: exponential(DAY) }, b: { rate: 0.15, delay: exponential(DAY) } };
  shop.run(360 * MINUTE, 10 * MINUTE, 150, offers);
  expect(shop.run(60 * MINUTE, 10 * MINUTE, 150, offers).b).toBeGreaterThan(0.8);
});

test("under a long window, a new arm and a slow arm are judged on what they will earn", () => {
  const shop = site({ ...week, policy: { name: "thompson" }, holdout: 0.9 });
  const offers = {
    a: { rate: 0.2, delay: exponential(DAY / 4) },
    b: { rate: 0.2, delay: exponential(2 * DAY) },
    c: { rate: 0.2, delay: exponential(DAY / 4) },
  };
  shop.run(4 * DAY, 60 * MINUTE, 100, offers);
  shop.live.setArms([...arms, { id: "c" }]);
  shop.run(DAY / 2, 60 * MINUTE, 100, offers);
  const raw = shop.live.stats().arms.map(({ decisions, reward }) => reward / decisions);
  expect(Math.max(raw[1], raw[2])).toBeLessThan(0.14);
  const [settled, slow, fresh] = shop.live.estimates().map(({ mean }) => mean);
  expect([settled, slow]).toEqual([expect.closeTo(0.2, 1), expect.closeTo(0.2, 1)]);
  // A new arm may yet turn out to be a slow one, so it gets the benefit of that doubt.
  expect(fresh).toBeGreaterThan(0.17);
  expect(fresh).toBeLessThan(0.32);
});

test("a loaded copy has the pending decisions, and continues exactly", () => {
  let now = 0;
  const live = new LiveBandit({ arms }, { seed: 1, now: () => now });
  const { token } = live.decide({ userId: "v" }).choices[0];
  live.decide({ eventId: "e", defer: true });
  const copy = LiveBandit.load(live.save(), { now: () => now });
  const finish = (bandit) => {
    now = MINUTE;
    bandit.reward({ token });
    bandit.expose({ eventId: "e" });
    now = DAY;
    const { decisions, learned, rewards } = bandit.stats();
    return { decisions, learned, joined: rewards.joined, next: bandit.decide() };
  };
  const result = finish(live);
  expect(result).toMatchObject({ decisions: 2, learned: 2, joined: 1 });
  expect(finish(copy)).toEqual(result);
});

test("lift is not distorted when rates fall and the holdout's share changes", () => {
  const scenario = {
    arms: [
      { id: "a", pinned: true },
      { id: "b", control: true },
    ],
    policy: { name: "uniform" },
  };
  const shop = site({ ...scenario, holdout: 0.5 });
  const offers = (level) => ({ a: { rate: 1.25 * level, delay: () => 0 }, b: { rate: level, delay: () => 0 } });
  shop.run(20 * MINUTE, MINUTE, 1000, offers(0.4));
  shop.live.setScenario({ ...scenario, holdout: 0.1 });
  shop.run(40 * MINUTE, MINUTE, 1000, offers(0.08));
  const { lift } = shop.live.stats();
  expect(lift).toMatchObject({ verdict: "better", estimate: expect.closeTo(0.25, 1) });
  expect(lift.interval[0]).toBeLessThan(0.25);
  expect(lift.interval[1]).toBeGreaterThan(0.25);
});

test("arms that are refused as too large leave the counts as they were", () => {
  const live = new LiveBandit({ arms: [{ id: "a" }] }, { seed: 1, now: () => 0 });
  live.reward({ token: live.decide().choices[0].token });
  const arms = Array.from({ length: 900 }, (_, i) => ({ id: `b${i}`, payload: "x".repeat(10_000) }));
  expect(() => live.setArms(arms)).toThrow("split the scenario");
  expect(live.stats().arms).toMatchObject([{ id: "a", decisions: 1, reward: 1 }]);
});
