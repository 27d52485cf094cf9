import { keysUnder, NOTHING, type Store, sortable } from "./store.ts";

/** Work that waits for the queue to pass a time. It is kept in key order, so the next is found without reading the rest. */
export interface Appointment {
  readonly due: number;
  /** The key of the record that it concerns. */
  readonly subject: string;
}

const PREFIX = "agenda/";

function keyOf({ due, subject }: Appointment): string {
  return `${PREFIX}${sortable(due)}/${subject}`;
}

export function schedule(store: Store, appointment: Appointment): void {
  store.put(keyOf(appointment), NOTHING);
}

export function cancel(store: Store, appointment: Appointment): void {
  store.delete(keyOf(appointment));
}

export function firstAppointment(store: Store): Appointment | undefined {
  const [key] = keysUnder(store, PREFIX, 1);
  if (key === undefined) return undefined;
  const slash = key.indexOf("/", PREFIX.length);
  return { due: Number(key.slice(PREFIX.length, slash)), subject: key.slice(slash + 1) };
}

/** Appointments fall on whole seconds, so that those close together are kept in one pass. */
export function wholeSecond(time: number): number {
  return Math.ceil(time / 1000) * 1000;
}
