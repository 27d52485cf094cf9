import { describe, expect, test } from "vitest";
import { type LogTableOptions, openLog } from "../../src/files/index.ts";
import { Table } from "../../src/files/table.ts";
import { all, scratchFiles } from "../support/files.ts";

const file = scratchFiles();
const read = async (text: string | Uint8Array, options?: LogTableOptions) => all(await openLog(file(text), options));

const HEADER = "arm,reward,probability,city,basket\n";
const ROWS = "red,1,0.25,Köln,1234.5\nblue,0,0.125,Paris,20\n";
const CLEAN = HEADER + ROWS;
const EVENTS = [
  { arm: "red", reward: 1, probability: 0.25, context: { city: "Köln", basket: 1234.5 } },
  { arm: "blue", reward: 0, probability: 0.125, context: { city: "Paris", basket: 20 } },
];

describe("a table as people save it gives the clean file's events", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      "byte-order mark": `\ufeff${CLEAN}`,
      "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      tabs: CLEAN.replaceAll(",", "\t"),
      "spaces around cells": CLEAN.replaceAll(",", " , "),
      "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replaceAll(".", ","),
      "thousands points": CLEAN.replaceAll(",", ";").replaceAll(".", ",").replace("1234", "1.234"),
      "thousands commas and a currency": CLEAN.replace("1234.5", '"$1,234.50"'),
      percentages: CLEAN.replace("0.25", "25%").replace("0.125", "12.5 %"),
      "rewards as words": CLEAN.replace("red,1", "red,TRUE").replace("blue,0", "blue,no"),
      "upper-case names": CLEAN.replace("arm,reward,probability", "ARM,Reward,PROBABILITY"),
      "a title": `Spring test, all shops\n\n${CLEAN}`,
      "a title padded by a spreadsheet": `Reward,,,,\nExported,today,,,\n,,,,\n${CLEAN}`,
      "a separator line": `sep=;\n${CLEAN.replaceAll(",", ";")}`,
      "empty rows": `${HEADER}\n${ROWS.replace("\n", "\n  \n,,,,\n")}\n,,,,\n`,
      "a trailing separator": CLEAN.replaceAll("\n", ",\n"),
      "a data frame's index": `,${HEADER}0,${ROWS.replace("\n", "\n1,")}`,
      "decomposed accents": CLEAN.normalize("NFD"),
    }),
  )("%s", async (_name, text) => expect(await read(text)).toEqual(EVENTS));
});

describe("what cannot be read gets a message with the line and the cause", () => {
  test.each([
    [`${CLEAN}red,n/a,0.5,Rome,3\n`, /line 4: reward must be a number, but is "n\/a"/],
    [`${CLEAN}red,,0.5,Rome,3\n`, /line 4: reward is empty/],
    [`${CLEAN}red,1,0,Rome,3\n`, /line 4: probability must be above 0/],
    [`${CLEAN}red,1,25,Rome,3\n`, /line 4: probability must be above 0 and at most 1, but is 25/],
    [`${CLEAN}red,1,0,5,Rome,3\n`, /line 4: the header has 5 cells and this row has 6/],
    [`${CLEAN}red,1,0.5\n`, /line 4: the header has 5 cells and this row has 3/],
    [`${CLEAN}Red,1,0.5,Rome,3\n`, /line 4: arm "Red" looks like the earlier "red"/],
    [`${CLEAN}Total,1,0.375,,1254.5\n`, /line 4: this looks like a row of totals/],
    [`Title\n\n${HEADER}red,1,0.5,"two\nlines",3\n\nred,x,0.5,Rome,3\n`, /line 7: reward/],
    [`${CLEAN}red,1,0.5,"Rome,3\n`, /check its quotes/],
    ["arm;reward;probability\nred;1.234;1\n", /line 2: reward "1.234" may be 1.234 or 1234; add --decimal/],
    ["arm,Arm,reward,probability\na,b,1,1\n", /two columns named "Arm"/],
    ["arm,click,probability\nred,1,1\n", /no column "reward" .*"click".*--reward/],
    [ROWS, /line 1 holds numbers where column names should be/],
    ["\n", /is empty/],
    [Buffer.from(CLEAN, "latin1"), /is not UTF-8/],
  ])("case %#", async (text, message) => {
    await expect(read(text)).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  });
});

test("flags settle what is ambiguous", async () => {
  const text = "arm;reward;probability\nred;1.234;1\nRed;2;1\n";
  expect(await read(text, { decimal: "comma", exactIds: true })).toMatchObject([{ reward: 1234 }, { arm: "Red" }]);
  expect(await read(text, { decimal: "point", exactIds: true })).toMatchObject([{ reward: 1.234 }, { arm: "Red" }]);
});

test("columns can be renamed or left out, and the probability can be a constant", async () => {
  const options = { arm: "offer name", reward: "visit", probability: 0.5, ignore: ["SPEND"] };
  expect(await read("Offer_Name,visit,spend,weight,path\nA,1,9,70,/a\n", options)).toEqual([
    { arm: "A", reward: 1, probability: 0.5, context: { weight: 70, path: "/a" } },
  ]);
  await expect(read(CLEAN, { ignore: ["spend"] })).rejects.toThrow(/no column "spend"/);
});

test("codes stay text, and missing values are left out", async () => {
  const table = await Table.open(
    new File(["zip,age,region,member\n00501,31,NA,TRUE\n10001,NA,EU,false\n"], "people.csv"),
  );
  expect((await all(table)).map((row) => row.features(table.columns))).toEqual([
    { zip: "00501", age: 31, region: "NA", member: true },
    { zip: "10001", region: "EU", member: false },
  ]);
});

test("amounts stay numbers, however often a word stands in for one", async () => {
  const rows = Array.from({ length: 40 }, (_, i) => `${i % 2 ? "unknown" : 20 + i},${["8", "10", "XL"][i % 3]}\n`);
  const table = await Table.open(new File([`age,size\n${rows.join("")}`], "people.csv"));
  expect((await all(table)).slice(0, 2).map((row) => row.features(table.columns))).toEqual([
    { age: 20, size: "8" },
    { age: "unknown", size: "10" },
  ]);
});

test("an arm named Total is data when rows follow it", async () => {
  expect((await read(`${HEADER}Total,1,1,a,1\n${ROWS}Total,0,1,a,1\n`)).map(({ arm }) => arm)).toEqual([
    "Total",
    "red",
    "blue",
    "Total",
  ]);
});

test("a file longer than the part that is sampled is read whole", async () => {
  const events = await read(HEADER + ROWS.repeat(10_000));
  expect(events).toHaveLength(20_000);
  expect(events.slice(-2)).toEqual(EVENTS);
});
