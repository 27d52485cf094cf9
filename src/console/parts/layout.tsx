import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sentence } from "../format.ts";
import type { Loaded } from "../hooks.ts";

export type View = JSX.Element | null;
export type Tone = "good" | "bad" | "warn" | "info" | "plain";

export interface Parent {
  readonly children?: ComponentChildren;
}

interface Titled extends Parent {
  readonly title: string;
  readonly note?: ComponentChildren;
  readonly actions?: ComponentChildren;
}

/**
 * The heading takes the focus, so that a keyboard or a screen reader starts each page at its top.
 * It does so before the page is painted: any later, it would take it from a field being typed in.
 */
export function Page({ title, note, actions, children }: Titled): View {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · edgebandit`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);
  return (
    <main>
      <header class="heading">
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {note && <p class="note">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </main>
  );
}

export function Card({ title, note, actions, children }: Titled): View {
  return (
    <section class="card" aria-label={title}>
      <header class="heading">
        <div>
          <h2>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Badge({ tone = "plain", children }: Parent & { tone?: Tone }): View {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone, children }: Parent & { tone: Tone }): View {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Problem({ error }: { error?: string }): View {
  return error ? <Notice tone="bad">{sentence(error)}</Notice> : null;
}

export function Empty({ children }: Parent): View {
  return <div class="empty">{children}</div>;
}

export function Await<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}): View {
  const { data, error } = loaded;
  return (
    <>
      <Problem error={error} />
      {data === undefined ? !error && <div class="empty loading">Loading…</div> : children(data)}
    </>
  );
}
