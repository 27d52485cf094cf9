import { expect, test } from "vitest";
import { readArms } from "../../src/files/arms-file.ts";

const read = (text, name = "arms.csv") => readArms(new File([text], name));
const arms = [
  { id: "red", item: "alien", paused: true, features: { price: 9.5 }, payload: { src: "/red.jpg", code: "007" } },
  { id: "blue", item: "alien", features: { price: 12 } },
];

test.each([
  ["clean", "id,item,paused,price,src,payload.code\nred,alien,yes,9.5,/red.jpg,007\nblue,alien,,12,,\n"],
  [
    "from a spreadsheet",
    "\uFEFFOur covers;;;;;\r\n\r\nID;Item;Paused;price;Src;payload.code\r\nred;alien;TRUE;9,5;/red.jpg;007\r\n;;;;;\r\nblue;alien;;12;;",
  ],
  ["JSON", JSON.stringify({ arms })],
])("a %s file gives the same arms", async (_, text) => {
  expect(await read(text)).toEqual(arms);
});

test.each([
  ["id,price\nred,1\nred,2\n", /line 3.*line 2/],
  ["id,starts at\nred,1/2/2027\n", /line 2.*startsAt/],
  ["name,price\nred,1\n", /no column "id"/],
  ['id,price\nred,1\n"blue,2\n', /quotes/],
])("%j is refused with its cause", async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test("JSON that was typed may have comments and trailing commas, and a mistake is named by its line", async () => {
  const typed = '\uFEFF// Spring\r\n[\r\n  { "id": "red", },\r\n]';
  expect(await read(typed, "ARMS.JSON")).toEqual([{ id: "red" }]);
  await expect(read(typed.replace('"red"', "red"), "arms.json")).rejects.toThrow(/arms.json line 3: .* at "red, },"/);
});
