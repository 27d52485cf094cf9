import type { Store } from "../ledger/store.ts";
import { Shelf } from "./shelf.ts";

/** When each of the console's sessions ends, by its digest. They are stored so that signing out really ends one. */
const shelf = new Shelf<number>("session");

function hasSession(store: Store, digest: string, now: number): boolean {
  return (shelf.get(store, digest) ?? 0) > now;
}

export const sessionOperations = {
  hasSession,

  openSession(store: Store, digest: string, now: number, ends: number): void {
    for (const other of shelf.ids(store)) if (!hasSession(store, other, now)) shelf.delete(store, other);
    shelf.put(store, digest, ends);
  },

  closeSession: (store: Store, digest: string): void => shelf.delete(store, digest),
};
