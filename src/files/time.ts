import { InputError } from "../core/input.ts";

/** Milliseconds since 1970 from an ISO 8601 time. One with no zone is UTC, whatever this machine's zone is. */
export function parseTime(text: string, field: string): number {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(text);
  const time = match ? Date.parse(`${match[1]}T${match[2] ?? "00:00"}${match[3] ?? "Z"}`) : Number.NaN;
  if (Number.isNaN(time)) throw new InputError(`${field} must be a time such as 2027-03-01T09:00:00Z`);
  return time;
}

export function formatTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}
