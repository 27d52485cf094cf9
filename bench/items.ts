/**
 * The sound Upworthy image tests as the items of one scenario, with their observed click rates taken as true.
 * Usage: npx tsx bench/items.ts DATA
 */

import { formatNumber } from "../src/core/format.ts";
import { Random } from "../src/core/random.ts";
import { Bandit } from "../src/library/bandit.ts";
import { imageTests } from "./arena/data.ts";

const ITEMS_PER_PAGE = 30;
const PAGES_PER_BATCH = 100;
const VIEWS_PER_ITEM = [500, 2000, 5000];

/** Chooses a cover for each item of a page, and returns them with the way to report their clicks. */
type Chooser = (items: number[]) => { covers: number[]; note(clicks: number[]): void };

interface Rival {
  choose: Chooser;
  /** Learns what has been noted. */
  learn(): void;
}

/** A gamma draw, for shapes of at least 1 (Marsaglia and Tsang 2000). */
function gamma(shape: number, random: Random): number {
  const base = shape - 1 / 3;
  for (;;) {
    const normal = random.normal();
    const cube = (1 + normal / Math.sqrt(9 * base)) ** 3;
    if (cube > 0 && Math.log(random.uniform()) < normal ** 2 / 2 + base * (1 - cube + Math.log(cube)))
      return base * cube;
  }
}

/** Exact Thompson sampling from Beta(1, 1), with nothing shared between items. */
function independentThompson(tests: number[][]): Rival {
  const random = new Random(2);
  const scores = tests.map((rates) => rates.map(() => [1, 1]));
  const noted: number[][] = [];
  return {
    choose(items) {
      const covers = items.map((item) => {
        const odds = scores[item].map(([misses, clicks]) => gamma(clicks, random) / gamma(misses, random));
        return odds.indexOf(Math.max(...odds));
      });
      return { covers, note: (clicks) => noted.push(...items.map((item, i) => [item, covers[i], clicks[i]])) };
    },
    learn() {
      for (const [item, cover, click] of noted.splice(0)) scores[item][cover][click]++;
    },
  };
}

function defaultPolicy(tests: number[][]): Rival {
  const arms = tests.flatMap((rates, item) => rates.map((_, cover) => ({ id: `${item}/${cover}`, item: `${item}` })));
  const bandit = new Bandit({ arms }, { seed: 2 });
  const noted: Parameters<Bandit["learn"]>[0][number][] = [];
  return {
    choose(items) {
      const decision = bandit.decide({ items: items.map(String) });
      const covers = decision.choices.map((choice) => Number(choice?.arm.split("/")[1]));
      return { covers, note: (reward) => noted.push({ decision, reward }) };
    },
    learn: () => bandit.learn(noted.splice(0)),
  };
}

/** Regret so far, after each of VIEWS_PER_ITEM. Every rival meets the same pages. */
function regrets(tests: number[][], rival: Rival): number[] {
  const [visitors, luck] = [new Random(1), new Random(3)];
  let [pages, regret] = [0, 0];
  return VIEWS_PER_ITEM.map((views) => {
    while (pages * ITEMS_PER_PAGE < views * tests.length) {
      const page = new Set<number>();
      while (page.size < ITEMS_PER_PAGE) page.add(visitors.below(tests.length));
      const items = [...page];
      const { covers, note } = rival.choose(items);
      const rates = items.map((item, i) => tests[item][covers[i]]);
      for (const [i, item] of items.entries()) regret += Math.max(...tests[item]) - rates[i];
      note(rates.map((rate) => Number(luck.uniform() < rate)));
      if (++pages % PAGES_PER_BATCH === 0) rival.learn();
    }
    return regret;
  });
}

const data = process.argv[2];
if (!data) throw new Error("Give the data folder: see bench/arena/README.md");
const tests = await imageTests(data, 1);
const [theirs, ours] = [independentThompson, defaultPolicy].map((rival) => regrets(tests, rival(tests)));
console.log(`${tests.length} items, ${tests.flat().length} covers; regret in clicks\n`);
console.log("| Views per item | Thompson sampling per item | Default policy | Ratio |\n|---|---|---|---|");
for (const [i, views] of VIEWS_PER_ITEM.entries()) {
  const cells = [views, theirs[i], ours[i]].map((value) => formatNumber(Math.round(value)));
  console.log(`| ${cells.join(" | ")} | ${(ours[i] / theirs[i]).toFixed(2)} |`);
}
