import type { ComponentChildren } from "preact";
import { clamp } from "../../core/maths.ts";
import type { Parent, View } from "./layout.tsx";

export function Figure({ label, value, children }: Parent & { label: string; value: ComponentChildren }): View {
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong>
        <span class="note">{children}</span>
      </dd>
    </div>
  );
}

/** A heading that ends in "#" is over numbers. On a phone each row becomes a block, and each cell takes its heading along. */
export function Table({ head, rows }: { head: string[]; rows: { key: string; cells: ComponentChildren[] }[] }): View {
  const columns = head.map((text) => ({
    label: text.replace(/#$/, ""),
    kind: text.endsWith("#") ? "number" : undefined,
  }));
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ label, kind }) => (
            <th key={label} scope="col" class={kind}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, cells }) => (
          <tr key={key}>
            {columns.map(({ label, kind }, i) => (
              <td key={label} class={kind} data-label={label}>
                {cells[i]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Meter({ share, children }: Parent & { share: number }): View {
  return (
    <span class="meter">
      <span class="track">
        <span style={{ width: `${100 * share}%` }} />
      </span>
      <span>{children}</span>
    </span>
  );
}

/** An estimate and its interval, on a scale that the rows of a table share. */
export function Estimate({
  format,
  value,
  interval,
  scale,
}: {
  format: (value: number) => string;
  value: number;
  interval: readonly number[];
  scale: readonly number[];
}): View {
  const at = (point: number): number => 100 * clamp((point - scale[0]) / (scale[1] - scale[0] || 1), 0, 1);
  return (
    <span class="estimate">
      <span>
        <strong>{format(value)}</strong>
        <small>
          {format(interval[0])} to {format(interval[1])}
        </small>
      </span>
      <span class="whisker" aria-hidden="true">
        <span style={{ left: `${at(interval[0])}%`, right: `${100 - at(interval[1])}%` }} />
        <i style={{ left: `${at(value)}%` }} />
      </span>
    </span>
  );
}
