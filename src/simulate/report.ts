import { html, raw } from "hono/html";
import { formatNumber, formatPercent, plural } from "../core/format.ts";
import { lineChart } from "./chart.ts";
import type { Comparison, Standing } from "./compare.ts";

export function describePace({ runs, rounds, batch, delay = 0 }: Comparison): string {
  const late = delay > 0 ? `, learned ${formatNumber(delay)} decisions late` : "";
  const pace = batch === undefined ? "on a running service" : `in batches of ${formatNumber(batch)}${late}`;
  return `${plural(runs, "run")} of ${formatNumber(rounds)} decisions, ${pace}.`;
}

export function describeBounds({ uniform, best }: Comparison): string {
  return (
    `Uniform choice earns ${formatNumber(uniform)} a decision, and always choosing the best arm ${formatNumber(best)}. ` +
    "Regret is the reward lost against the latter."
  );
}

/** Reward over that of uniform choice: a percentage where that has a meaning, else a difference. */
export function formatLift(reward: number, uniform: number, least: number): string {
  const sign = reward < uniform ? "" : "+";
  if (least < 0 || uniform <= 0) return `${sign}${formatNumber(reward - uniform)}`;
  return sign + formatPercent(reward / uniform - 1);
}

function verdict({ behind }: Standing, place: number): string {
  if (place === 0) return "least regret";
  if (!behind.interval) return "needs more runs";
  return behind.interval[0] > 0 ? "worse" : "too close to call";
}

/** A header, then one row for each policy from the least regret to the most. */
export function standings({ results, uniform, least }: Comparison): string[][] {
  const rows = results
    .toSorted((a, b) => a.regret.mean - b.regret.mean)
    .map((standing, place) => [
      standing.policy,
      formatNumber(standing.regret.mean),
      standing.regret.interval?.map((end) => formatNumber(Math.max(0, end))).join(" to ") ?? "",
      formatNumber(standing.reward),
      formatLift(standing.reward, uniform, least),
      verdict(standing, place),
    ]);
  return [["policy", "regret", "95% interval", "reward", "over uniform", "verdict"], ...rows];
}

export function regretChart({ checkpoints, results }: Comparison, title: string): string {
  const series = results.map(({ policy, curve }) => ({
    label: policy,
    values: [0, ...curve.map(({ mean }) => mean)],
    band: [[0, 0] as const, ...curve.map(({ mean, interval }) => interval ?? ([mean, mean] as const))],
  }));
  return lineChart({ title, xLabel: "decisions", yLabel: "regret so far", x: [0, ...checkpoints], series });
}

const STYLE = `body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}
table{border-collapse:collapse;display:block;overflow-x:auto;font-variant-numeric:tabular-nums}
th,td{padding:.3rem .8rem;border-bottom:1px solid #ddd;text-align:right;white-space:nowrap}
tr>:first-child,tr>:last-child{text-align:left}section{margin-bottom:3rem}`;

/** A page that stands alone, with regret curves and a table for each comparison. */
export function htmlReport(title: string, sections: readonly { title: string; comparison: Comparison }[]): string {
  const body = sections.map(({ title, comparison }) => {
    const [header, ...rows] = standings(comparison);
    return html`<section><h2>${title}</h2>
<p>${describePace(comparison)} ${describeBounds(comparison)} Lower is better; shading is the 95% interval.</p>
${raw(regretChart(comparison, "Regret"))}
<table><tr>${header.map((cell) => html`<th>${cell}</th>`)}</tr>
${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</table></section>\n`;
  });
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title}</title><style>${raw(STYLE)}</style></head>
<body><h1>${title}</h1>
${body}</body></html>\n`);
}
