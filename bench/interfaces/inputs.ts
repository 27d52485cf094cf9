import { writeFile } from "node:fs/promises";
import { Random } from "../../src/core/random.ts";
import { toDsjsonLine } from "../../src/files/dsjson-export.ts";
import { CSV_HEADER, toCsvLine } from "../../src/files/index.ts";
import { toJsonLine } from "../../src/files/json-lines.ts";
import type { LoggedEvent } from "../../src/wire/event.ts";
import { clicks, covers, offers, visitor } from "../support/shop.ts";

export const ARMS = offers(10);
const eligible = ARMS.map(({ id }) => ({ id }));

/** Each format's header, and its line for an event. */
export const LOG_FORMATS = {
  Table: [
    `arm,reward,probability,${Object.keys(visitor(new Random(1), 8))}\n`,
    ({ arm, reward, probability, context }) => `${[arm, reward, probability, ...Object.values(context)]}\n`,
  ],
  "Exported CSV": [CSV_HEADER, toCsvLine],
  "JSON Lines": ["", toJsonLine],
  DSJSON: ["", toDsjsonLine],
} satisfies Record<string, [string, (event: LoggedEvent) => string]>;

/** Writes a log of uniform choices among ten arms, with eight context fields. */
export async function writeLog(path: string, format: keyof typeof LOG_FORMATS, rows: number): Promise<string> {
  const [header, lineOf] = LOG_FORMATS[format];
  const random = new Random(rows);
  function* pieces() {
    let text = header;
    for (let row = 0; row < rows; row++) {
      const [context, { id: arm }] = [visitor(random, 8), ARMS[random.below(ARMS.length)]];
      const reward = Number(clicks(random, context, arm));
      text += lineOf({ time: 1.8e12 + 37 * row, id: `e${row}`, context, eligible, arm, probability: 0.1, reward });
      if (text.length < 2 ** 20) continue;
      yield text;
      text = "";
    }
    yield text;
  }
  await writeFile(path, pieces());
  return path;
}

/** Writes this many arms as a table or as JSON, by the path's ending. */
export async function writeArms(path: string, count: number): Promise<string> {
  const arms = covers(count / 5).map((arm, i) => ({
    ...arm,
    features: { tone: `tone${i % 7}`, price: (i % 90) + 0.5 },
  }));
  const rows = arms.map(
    ({ id, item, payload, features }) => `${[id, item, payload.src, ...Object.values(features)]}\n`,
  );
  await writeFile(path, path.endsWith(".csv") ? `id,item,src,tone,price\n${rows.join("")}` : JSON.stringify({ arms }));
  return path;
}
