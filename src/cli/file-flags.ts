import { type Command, Option } from "commander";
import { isNumeral, readNumeral } from "../files/numerals.ts";
import { listFlag } from "./flags.ts";

export function decimalOption(): Option {
  return new Option("--decimal <mark>", "how to read 1,234 when the file does not show it").choices(["point", "comma"]);
}

/** The flags that the table reader's messages refer to. */
export function addTableFlags(command: Command): Command {
  return command
    .option("--ignore <columns>", "columns to leave out, with commas between them", listFlag)
    .addOption(decimalOption())
    .option("--exact-ids", "take ids that differ only in letter case as different arms");
}

/** A number, a fraction such as 1/3, or else the name of a column. */
function probabilityFlag(text: string): string | number {
  const parts = text.split("/").map((part) => part.trim());
  if (parts.length > 2 || !parts.every(isNumeral)) return text;
  const [top, bottom = 1] = parts.map((part) => readNumeral(part, part.includes(",") ? "," : "."));
  return top / bottom;
}

export function addLogFlags(command: Command): Command {
  return addTableFlags(
    command
      .option("--arm <column>", 'the column of arms (default: "arm")')
      .option("--reward <column>", 'the column of rewards (default: "reward")')
      .option(
        "--probability <column or number>",
        'the column of probabilities, or a constant such as 1/3 (default: "probability")',
        probabilityFlag,
      ),
  );
}
