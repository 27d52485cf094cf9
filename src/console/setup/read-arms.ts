/** It uses the command's own reader, and is loaded only when someone uploads or pastes. */

import type { Arm } from "../../core/arm.ts";
import { readArms } from "../../files/arms-file.ts";
import { picked } from "../picked-file.ts";

/** Pasted text is read like a file, except that a plain list of ids or picture addresses needs no header. */
export async function armsFrom(source: File | string): Promise<Arm[]> {
  if (typeof source !== "string") return readArms(picked(source));
  const lines = source.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  const isAddress = (line: string): boolean => /^(https?:\/)?\/\S+$/.test(line);
  if (/^(id|arm)$/i.test(lines[0]) || lines.some((line) => !isAddress(line) && /[,;\t|{[]/.test(line))) {
    return readArms(picked(new File([source], "The pasted text")));
  }
  return lines.map((line) =>
    isAddress(line)
      ? { id: /([^/]*?)(\.\w+)?([?#].*)?$/.exec(line)?.[1] || line, payload: { src: line } }
      : { id: line },
  );
}
