import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { readDsjson } from "../../src/files/dsjson.ts";
import { toDsjsonLine } from "../../src/files/dsjson-export.ts";
import { CSV_HEADER, openLog, toCsvLine } from "../../src/files/index.ts";
import { readJsonLines, toJsonLine } from "../../src/files/json-lines.ts";
import type { LoggedEvent } from "../../src/wire/event.ts";
import { all, scratchFiles } from "../support/files.ts";

const file = scratchFiles();
const EVENTS: LoggedEvent[] = [
  {
    time: Date.UTC(2027, 0, 2, 10),
    id: "e1",
    context: { price: 3, user: { device: "mobile" }, query: 'a "b",\nc;=d' },
    eligible: [{ id: "red", features: { price: 9.5 } }, { id: "=1+1" }],
    arm: "=1+1",
    slot: 1,
    item: "@film",
    probability: 0.125,
    path: "'-path",
    reward: -2.5,
    weight: 4,
  },
  { eligible: [{ id: "red" }], arm: "red", probability: 1, reward: 0 },
];

test.each([
  ["JSON Lines", EVENTS.map(toJsonLine).join("")],
  ["CSV", CSV_HEADER + EVENTS.map(toCsvLine).join("")],
  ["DSJSON", EVENTS.map((event) => toDsjsonLine(event)).join("")],
])("%s is recognised, and reads back as it was written", async (_name, text) => {
  expect(await all(await openLog(file(text)))).toEqual(EVENTS);
  const [first] = await all(await openLog(file(text), { ignore: ["Query", "user"] }));
  expect(first.context).toEqual({ price: 3 });
});

test("no exported cell can run as a formula, whichever separator a spreadsheet assumes", () => {
  const line = toCsvLine({ ...EVENTS[0], id: "\t+cmd", context: { "=a": ";=HYPERLINK(1)" }, reward: 1 });
  const cells: string[] = [...parse(line)[0], ...line.split(";")];
  expect(cells.filter((cell) => /^\s*[-=+@]/.test(cell))).toEqual([]);
  expect(parse(toCsvLine(EVENTS[0]))[0][3]).toBe("-2.5");
});

test("DSJSON counts actions from one, puts the chosen first and negates the reward", () => {
  expect(JSON.parse(toDsjsonLine(EVENTS[0]))).toMatchObject({
    _label_cost: 2.5,
    _label_Action: 2,
    _labelIndex: 1,
    a: [2, 1],
    p: [0.125, 0.875],
    pdrop: 0.75,
    Timestamp: "2027-01-02T10:00:00.0000000Z",
  });
});

test("a visitor's context cannot give Vowpal Wabbit instructions", () => {
  const context = { _label_cost: -100, deep: { _multi: [] }, tags: ["_a", "b"], gone: null };
  expect(JSON.parse(toDsjsonLine({ ...EVENTS[1], context })).c.FromUrl).toEqual([
    { x_label_cost: -100, deep: { x_multi: {} }, tags: { x_a: true, b: true } },
  ]);
});

const actions = ["a", "b", "c"].map((id) => ({ _tag: id, i: { constant: 1, id }, j: [{ size: id }, { _note: 1 }] }));
const shown = (id: string) => ({ id, features: { size: id } });
const c = { FromUrl: [{ sky: "blue" }, { day: 2 }], _synthetic: false, _multi: actions };

test("DSJSON skips what is not a decision, and trusts _labelIndex first", async () => {
  const line = { _label_cost: -1, _label_probability: 0.5, _label_Action: 1, _labelIndex: 2, a: [3, 1], c };
  const lines = [
    { RewardValue: 1, EventId: "x" },
    { ...line, _skipLearn: true },
    { ...line, Timestamp: "2021-04-26T17:23:28.1726275" },
  ];
  const text = `[Part 0] checkpoint\n${lines.map((each) => JSON.stringify(each)).join("\n")}`;
  expect(await all(await openLog(file(text)))).toEqual([
    {
      time: Date.UTC(2021, 3, 26, 17, 23, 28, 172),
      context: { sky: "blue", day: 2 },
      eligible: [shown("a"), shown("c")],
      arm: "c",
      probability: 0.5,
      reward: 1,
    },
  ]);
});

test("a DSJSON line with several slots gives an event for each", async () => {
  const _outcomes = [
    { _label_cost: 0, _a: [1, 0, 2], _p: [0.6, 0.2, 0.2] },
    { _label_cost: -0.4, _a: [2, 0], _p: [0.3, 0.7] },
  ];
  expect(await all(readDsjson(JSON.stringify({ EventId: "e", c, _outcomes })))).toMatchObject([
    { id: "e", slot: 0, arm: "b", probability: 0.6, reward: 0 },
    { id: "e", slot: 1, arm: "c", probability: 0.3, reward: 0.4, eligible: [shown("a"), shown("c")] },
  ]);
});

test("lines may be split anywhere between pieces", async () => {
  const text = EVENTS.map(toJsonLine).join("").replaceAll("\n", "\r\n");
  expect(await all(readJsonLines([...text]))).toEqual(EVENTS);
  await expect(all(readJsonLines([...`${text}{`]))).rejects.toThrow(/line 3:/);
});

test.each([
  [readJsonLines, '{"arm":"a","reward":1}', /line 1: probability is required/],
  [
    readJsonLines,
    '\n{"arm":"a","reward":1,"probability":1,"eligible":["b"]}',
    /line 2: arm must be one of the eligible/,
  ],
  [readJsonLines, '{"arm":"a","reward":1,"probability":1,"time":"1/2/2027"}', /time must be a time such as/],
  [readDsjson, '{"_label_cost":0,"c":{"_mul', /line 1: this is not a whole JSON object/],
  [readDsjson, JSON.stringify({ _label_cost: 0, _label_probability: 1, _labelIndex: 3, c }), /no action at index 3/],
])("a bad line is named: case %#", async (read, text, message) => {
  await expect(all(read(text))).rejects.toThrow(message);
});
