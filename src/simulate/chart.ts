import { html } from "hono/html";
import { clamp } from "../core/maths.ts";
import { highest } from "./statistics.ts";
import { times } from "./world.ts";

export interface Series {
  readonly label: string;
  /** One for each of the chart's `x`. */
  readonly values: readonly number[];
  /** A shaded range around each value. */
  readonly band?: readonly (readonly [number, number])[];
}

export interface Chart {
  readonly title: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly x: readonly number[];
  readonly series: readonly Series[];
}

const PLOT = { left: 72, top: 44, width: 560, height: 320 };
/** Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes separate any further series. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
const DASHES = ["none", "7 4", "2 3", "9 3 2 3"];

/** Round values from 0 to about `most`, the last of them at or above it. */
function ticksTo(most: number): number[] {
  const rough = (most > 0 ? most : 1) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  return times(Math.ceil((6 * rough) / step - 1e-9) + 1, (i) => Number((i * step).toPrecision(12)));
}

/** A line chart from zero on both axes, as an SVG document that needs no script, font or style sheet. */
export function lineChart({ title, xLabel, yLabel, x, series }: Chart): string {
  const { left, top, width, height } = PLOT;
  const xMost = highest(x);
  const yTicks = ticksTo(highest(series.flatMap(({ values }) => values)));
  const yMost = highest(yTicks);
  const across = (value: number): string => (left + (width * value) / xMost).toFixed(1);
  const up = (value: number): string => (top + height * (1 - clamp(value / yMost, 0, 1))).toFixed(1);
  const points = (values: readonly number[]): string[] => values.map((value, i) => `${across(x[i])},${up(value)}`);
  const bottom = top + height;

  const grid = yTicks.map(
    (tick) => html`<path d="M${left} ${up(tick)}h${width}" stroke="#ddd"/>
<text x="${left - 8}" y="${up(tick)}" dy="4" text-anchor="end">${tick.toLocaleString("en-US")}</text>\n`,
  );
  const axis = ticksTo(xMost)
    .filter((tick) => tick <= xMost)
    .map(
      (tick) =>
        html`<text x="${across(tick)}" y="${bottom + 18}" text-anchor="middle">${tick.toLocaleString("en-US")}</text>\n`,
    );
  // The legend runs in the order in which the lines end.
  const ends = series.map(({ values }, i) => ({ i, end: values.at(-1) ?? 0 })).sort((a, b) => b.end - a.end);
  const lines = ends.map(({ i }, place) => {
    const { label, values, band = [] } = series[i];
    const colour = COLOURS[i % COLOURS.length];
    const outline = [...points(band.map(([, high]) => high)), ...points(band.map(([low]) => low)).reverse()];
    const y = top + 6 + 20 * place;
    return html`<polygon points="${outline.join(" ")}" fill="${colour}" opacity="0.12"/>
<path d="M${points(values).join(" ")}M${left + width + 16} ${y}h24" fill="none" stroke="${colour}" stroke-width="2"
 stroke-dasharray="${DASHES[Math.floor(i / COLOURS.length) % DASHES.length]}"/>
<text x="${left + width + 46}" y="${y + 4}">${label}</text>\n`;
  });
  const full = {
    width: left + width + 60 + 7 * highest(series.map(({ label }) => label.length)),
    height: Math.max(bottom + 52, top + 20 * series.length),
  };
  return String(html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${full.width} ${full.height}" role="img"
 font-family="system-ui, sans-serif" font-size="12" fill="#222"><title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="${left}" y="24" font-size="15" font-weight="600">${title}</text>
<text x="${left + width / 2}" y="${bottom + 40}" text-anchor="middle">${xLabel}</text>
<text transform="translate(16 ${top + height / 2}) rotate(-90)" text-anchor="middle">${yLabel}</text>
${grid}${axis}${lines}</svg>\n`);
}
