/**
 * Each of an object's operations on workerd's SQLite under `auto`, as one thing at a time grows tenfold.
 * Usage: npx tsx bench/scale.ts [COLUMN…], where a column is named by any word of its heading.
 */
import { runInObject } from "./support/run-in-object.ts";
import { printTable } from "./support/table.ts";

const BASE = { arms: 5_000, fields: 4, perSecond: 400, logSeconds: 300, scenarios: 50 };
const EVENTS = Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`event${i}`, { value: 0.1 }]));

const SIZES = {
  Base: {},
  "10× arms": { arms: 50_000 },
  "10× fields": { fields: 40 },
  "10× pending": { perSecond: 4_000 },
  "10× log and scenarios": { logSeconds: 3_000, scenarios: 500 },
  "50,000 with 8 events and a week's window": { arms: 50_000, reward: { events: EVENTS, windowSeconds: 604_800 } },
};

const words = process.argv.slice(2);
const names = Object.keys(SIZES).filter((name) => words.length === 0 || words.some((word) => name.includes(word)));
const columns = [];
for (const name of names) columns.push(await runInObject("scale", { ...BASE, ...SIZES[name] }));

const round = (value: number) => (value < 10 ? value.toFixed(1) : value.toFixed(0));
const cell = ({ ms, rows }) => (rows > 0 ? `${round(ms)} (${round(rows)})` : round(ms));
console.log(`Milliseconds, and rows written in brackets. The base is ${JSON.stringify(BASE)}.\n`);
printTable(
  ["Operation", ...names],
  Object.keys(columns[0]).map((operation) => [operation, ...columns.map((column) => cell(column[operation]))]),
);
