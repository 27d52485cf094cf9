import { plural } from "../core/format.ts";
import type { Lift } from "../core/lift.ts";
import type { RewardSettings } from "../core/reward.ts";

const formatter = (options: Intl.NumberFormatOptions): ((value: number) => string) =>
  new Intl.NumberFormat("en", options).format;

export const count = formatter({ maximumFractionDigits: 0 });
export const number = formatter({ maximumSignificantDigits: 3 });
export const percent = formatter({
  style: "percent",
  maximumSignificantDigits: 3,
  maximumFractionDigits: 2,
  roundingPriority: "lessPrecision",
} as Intl.NumberFormatOptions);
export const wholePercent = formatter({ style: "percent" });
export const signedPercent = formatter({ style: "percent", signDisplay: "exceptZero" });

/** Nothing is ever certain, so the ends are not rounded to 0% and 100%. */
export function chance(value: number): string {
  if (value >= 0.995) return ">99%";
  return value < 0.01 ? "<1%" : wholePercent(value);
}

export type RateFormat = (value: number) => string;

/** A mean of clicks reads as a percentage, and a mean of amounts as a number. */
export function rateFormat({ min, max, aggregate, events = {} }: RewardSettings): RateFormat {
  const worths = Object.values(events);
  const oneAtMost = worths.length === 0 || (worths.length === 1 && worths[0].value === 1 && !worths[0].repeat);
  return min === 0 && max === 1 && aggregate !== "sum" && oneAtMost ? percent : number;
}

export const TIME_UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 } as const;

export function span(seconds: number): string {
  const [unit, size] = Object.entries(TIME_UNITS).find(([, size]) => seconds >= 2 * size || seconds === size) ?? [
    "second",
    1,
  ];
  return plural(Math.round(seconds / size), unit);
}

export function ago(time: string | null | undefined): string {
  if (!time) return "never";
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 10 ? "just now" : `${span(seconds)} ago`;
}

export function moment(time: string | number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function bytes(amount: number): string {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log2(amount) / 10)));
  return `${number(amount / 1024 ** power)} ${["bytes", "KB", "MB", "GB"][power]}`;
}

/** While the holdout's rate could be near 0, the upper end runs into thousands of percent and says nothing. */
const TELLING_BOUND = 5;

export function liftRange({ interval: [low, high] }: Lift): string {
  if (low === null) return "no range yet";
  return high === null || high > low + TELLING_BOUND
    ? `${signedPercent(low)} or more`
    : `${signedPercent(low)} to ${signedPercent(high)}`;
}

/** The service's messages are clauses. */
export function sentence(text: string): string {
  const capital = /^(the|a|an|no|this|that|it|too) /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}
