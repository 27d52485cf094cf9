import { quote } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import type { Column } from "./table-layout.ts";
import type { Row } from "./table-row.ts";

/**
 * Reads arm ids from a column. "Red" beside "red" is most often one arm typed twice, but ids are case-sensitive
 * and may be two. Either guess could give wrong figures in silence, so it stops and asks.
 */
export class Spellings {
  readonly #column: Column;
  readonly #exact: boolean;
  readonly #known = new Map<string, string>();
  readonly #byFolded = new Map<string, string>();

  constructor(column: Column, exact = false) {
    this.#column = column;
    this.#exact = exact;
  }

  idIn(row: Row): string {
    const id = row.required(this.#column);
    return this.#known.get(id) ?? this.#admit(id, row);
  }

  #admit(id: string, row: Row): string {
    const { name } = this.#column;
    if (id.length > LIMITS.idCharacters) throw row.error(`${name} is longer than ${LIMITS.idCharacters} characters`);
    if (this.#known.size === LIMITS.arms) throw row.error(`${name} has more than ${LIMITS.arms} different values`);
    const folded = id.normalize("NFKC").toLowerCase().replace(/\.0*$/, "");
    const twin = this.#byFolded.get(folded);
    if (twin !== undefined && !this.#exact) {
      const advice = "spell them alike, or add --exact-ids if they are two arms";
      throw row.error(`${name} ${quote(id)} looks like the earlier ${quote(twin)}; ${advice}`);
    }
    this.#byFolded.set(folded, id);
    this.#known.set(id, id);
    return id;
  }
}
