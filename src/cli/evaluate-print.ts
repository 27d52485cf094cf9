import { formatNumber, formatPercent } from "../core/format.ts";
import type { Figure } from "../offline/candidate.ts";
import type { EvaluationReport } from "../offline/evaluation.ts";
import type { FieldReport } from "../offline/field.ts";
import { formatTable, printable } from "./print.ts";

const QUIET_FIELDS_NAMED = 12;

function span({ interval }: Figure, format = formatNumber): string {
  return interval?.map((end) => format(end)).join(" to ") ?? "";
}

function withSpan(figure: Figure, format = formatNumber): string {
  return figure.estimate === null ? "" : `${format(figure.estimate)} (${span(figure, format)})`;
}

function signed(value: number): string {
  return `${value < 0 ? "" : "+"}${formatNumber(Number(value.toPrecision(3)))}`;
}

/** To three digits of the interval's far end; more would be noise. */
function difference(figure: Figure): string {
  const step = 10 ** (Math.floor(Math.log10(Math.max(1e-12, ...(figure.interval ?? []).map(Math.abs)))) - 2);
  return withSpan(figure, (value) => signed(step * Math.round(value / step)));
}

function describeFields(fields: readonly FieldReport[]): string[] {
  const matters = ({ predictsReward, changesBestArm }: FieldReport): boolean => predictsReward || changesBestArm;
  const rows = fields
    .filter(matters)
    .map(({ field, explains, predictsReward, gain, changesBestArm }) => [
      field,
      changesBestArm ? `yes, worth ${signed(gain)} a choice` : "not shown",
      predictsReward
        ? `yes, ${explains < 0.001 ? "under 0.1%" : formatPercent(explains)} of its variance`
        : "not shown",
    ]);
  const quiet = fields.filter((field) => !matters(field)).map(({ field }) => printable(field));
  const more = quiet.length > QUIET_FIELDS_NAMED ? ` and ${quiet.length - QUIET_FIELDS_NAMED} more` : "";
  return [
    rows.length > 0 ? formatTable(["context field", "changes the best arm", "goes with the reward"], rows) : "",
    quiet.length > 0 ? `No effect shown for ${quiet.slice(0, QUIET_FIELDS_NAMED).join(", ")}${more}.` : "",
  ];
}

/** An evaluation for people to read, whether it was made here or by the service. */
export function formatEvaluation({ events, rewardSum, results, verdict, notes, fields }: EvaluationReport): string {
  const main = results.map((result) => [
    result.policy,
    result.estimate ?? "",
    span(result),
    result.supported && result.policy !== "logged" ? difference(result.versusLogged) : "",
    Math.round(result.effectiveSampleSize),
  ]);
  const others = results
    .filter(({ policy, estimate }) => policy !== "logged" && estimate !== null)
    .map(({ policy, estimators }) => [
      policy,
      withSpan(estimators.inversePropensity),
      withSpan(estimators.doublyRobust),
    ]);
  const reasons = results.flatMap(({ policy, reason }) => (reason ? `${policy}: ${reason}.` : []));
  return [
    `Events: ${formatNumber(events)}. Sum of rewards: ${formatNumber(rewardSum)}.`,
    formatTable(["policy", "reward", "95% interval", "against the log", "effective sample"], main),
    [verdict, ...reasons, ...notes].map(printable).join("\n"),
    others.length > 0 ? formatTable(["other estimates", "inverse propensity", "doubly robust"], others) : "",
    ...describeFields(fields),
  ]
    .filter(Boolean)
    .join("\n\n");
}
