/** Where one choice is stored. A token carries it, so that a join needs no row per decision. */
export interface Address {
  /** The second, since 1970, in which its pack was opened. */
  readonly second: number;
  /** Its pack's random id. */
  readonly pack: number;
  /** Its place among all the choices in that pack. */
  readonly index: number;
}

/** A choice's address in full. `epoch` changes when a scenario is reset, or deleted and made again. */
export interface Ticket {
  readonly scenario: string;
  readonly epoch: number;
  /** `undefined` for a preview, which is stored nowhere. */
  readonly address: Address | undefined;
}

/** Writing large numbers in base 36 takes as long as a decision, and most addresses are in the same pack as the last. */
let latest = { second: 0, pack: 0, text: "0-0-" };

/** A decision's id is the address of its first choice. */
export function formatAddress({ second, pack, index }: Address): string {
  if (second !== latest.second || pack !== latest.pack) {
    latest = { second, pack, text: `${second.toString(36)}-${pack.toString(36)}-` };
  }
  return latest.text + index.toString(36);
}

export function parseAddress(text: string): Address | undefined {
  const parts = /^([0-9a-z]{1,8})-([0-9a-z]{1,10})-([0-9a-z]{1,4})$/.exec(text);
  if (!parts) return undefined;
  const [second, pack, index] = parts.slice(1).map((part) => Number.parseInt(part, 36));
  return { second, pack, index };
}

/** The leading 1 is the format's version. */
export function formatTicket({ scenario, epoch, address }: Ticket): string {
  return `1.${scenario}.${epoch.toString(36)}.${address ? formatAddress(address) : "preview"}`;
}

export function parseTicket(text: string): Ticket | undefined {
  const parts = /^1\.([\w-]+)\.([0-9a-z]{1,10})\.([^.]+)$/.exec(text);
  if (!parts) return undefined;
  const address = parseAddress(parts[3]);
  return address || parts[3] === "preview"
    ? { scenario: parts[1], epoch: Number.parseInt(parts[2], 36), address }
    : undefined;
}
