import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecords } from "../../src/files/csv-records.ts";
import { all } from "../support/files.ts";

const read = async (pieces: string | string[]) => (await all(readRecords(pieces, "t.csv", ","))).flat();
const piecesOf = (text: string, size: number) => text.match(new RegExp(`[^]{1,${size}}`, "g"));

test("any cells come back with their lines, wherever the text is cut and whatever ends its lines", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", " ", ",", '"', "\n"), maxLength: 6 });
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1, maxLength: 6 });
  const written = (text: string) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  await fc.assert(
    fc.asyncProperty(
      table,
      fc.integer({ min: 1, max: 30 }),
      fc.constantFrom("\n", "\r\n", "\r"),
      async (rows, size, end) => {
        const lines = rows.map((cells) => `${cells.map(written)}\n`);
        expect(await read(piecesOf(lines.join("").replaceAll("\n", end), size))).toEqual(
          rows.map((cells, i) => ({ cells, line: lines.slice(0, i).join("").split("\n").length })),
        );
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['a, "b, c",d', ["a", "b, c", "d"]],
  ['a,"b" ,d', ["a", "b", "d"]],
  ['a,"Big" sale,d', ["a", '"Big" sale', "d"]],
  ['a,24" screen,d', ["a", '24" screen', "d"]],
])("quotes as people type them: %s", async (text, cells) => {
  expect(await read(text)).toEqual([{ cells, line: 1 }]);
});

test("a quote that is never closed is named by its own line, and swallows no rows", async () => {
  await expect(read('a,b\nc,"d\ne,f\ng,"h"\n')).rejects.toThrow(/line 2: a quoted cell does not end/);
});
