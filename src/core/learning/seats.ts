import type { Catalogue, Entry } from "../catalogue.ts";
import { SEATS } from "../models/sizes.ts";

export interface SeatsState {
  /** The holder of each seat, and how much it has been shown lately. */
  holders: { row: number; since: number; use: number }[];
  /** The next seat whose holder may be challenged. */
  hand: number;
}

/** Gives the seats to the arms that are shown most. */
export class Seats {
  readonly state: SeatsState;
  readonly #byRow: Map<number, number>;

  constructor(state: SeatsState = { holders: [], hand: 0 }) {
    this.state = state;
    this.#byRow = new Map(state.holders.map(({ row }, seat) => [row, seat]));
    this.#byRow.delete(-1);
  }

  of({ row, since }: Entry): number {
    const seat = row < 0 ? undefined : this.#byRow.get(row);
    return seat !== undefined && this.state.holders[seat].since === since ? seat : -1;
  }

  /** Frees the seats of arms that are gone. */
  keepOnly(catalogue: Catalogue): void {
    this.state.holders.forEach((holder, seat) => {
      if (catalogue.inRow(holder.row)?.since === holder.since) return;
      this.#byRow.delete(holder.row);
      this.state.holders[seat] = { row: -1, since: 0, use: 0 };
    });
  }

  /**
   * Notes that an arm was shown, and returns the seat that it took from another, or -1. An arm with no seat wears one
   * holder down, in turn, and takes over when that one has nothing left: only arms shown less than their share lose.
   */
  use(entry: Entry): number {
    if (entry.row < 0) return -1;
    const { holders } = this.state;
    let seat = this.of(entry);
    if (seat >= 0) {
      holders[seat].use = Math.min(holders[seat].use + 4, 1000);
      return -1;
    }
    seat = this.#byRow.size < holders.length ? holders.findIndex(({ row }) => row < 0) : -1;
    if (seat < 0 && holders.length < SEATS) seat = holders.length;
    if (seat < 0) {
      seat = this.state.hand;
      this.state.hand = (seat + 1) % SEATS;
      if (--holders[seat].use > 0) return -1;
    }
    const previous = holders.at(seat);
    if (previous) this.#byRow.delete(previous.row);
    holders[seat] = { row: entry.row, since: entry.since, use: 16 };
    this.#byRow.set(entry.row, seat);
    return previous ? seat : -1;
  }
}
