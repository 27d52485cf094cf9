import { boundText, placeOf, TARGETS } from "../client/bindings.ts";
import type { Choice, Decision } from "../client/index.ts";
import { privately } from "./privately.ts";

export interface Answered {
  readonly items: readonly string[] | undefined;
  readonly decision: Decision;
}

/** HTMLRewriter reads and writes attributes as raw source text, and escapes only quotes itself. */
function setAttribute(element: Element, name: string, text: string): void {
  element.setAttribute(name, text.replaceAll("&", "&amp;"));
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", "#x27": "'" };

function getAttribute(element: Element, name: string): string | null {
  return element.getAttribute(name)?.replace(/&(amp|lt|gt|quot|#39|#x27);/g, (_, entity) => ENTITIES[entity]) ?? null;
}

/** Streams a page through, with each `data-bandit` element filled in and stamped with its token. */
export function fillPage(response: Response, answers: ReadonlyMap<string, Answered>): Response {
  /** The choices of the open `data-bandit` elements, innermost last. */
  const open: { choice: Choice | null | undefined }[] = [];

  function enter(element: Element): void {
    const answer = answers.get(getAttribute(element, "data-bandit") ?? "");
    const choice =
      answer?.decision.choices[
        placeOf(answer.items, getAttribute(element, "data-bandit-item"), getAttribute(element, "data-bandit-slot"))
      ];
    // An empty token tells the script tag to leave the default alone, rather than change it before the visitor's eyes.
    if (answer) element.setAttribute("data-bandit-token", choice?.token ?? "");
    if (choice) {
      setAttribute(element, "data-bandit-arm", choice.arm);
      setAttribute(element, "data-bandit-decision", choice.decision);
    }
    fill(element, choice);
    const scope = { choice };
    try {
      element.onEndTag(() => void open.splice(open.indexOf(scope), 1));
      open.push(scope);
    } catch {
      // It has no end tag, like <img> or SVG's <image/>, and so nothing inside. HTMLRewriter has no other way to tell.
    }
  }

  function fill(element: Element, choice: Choice | null | undefined): void {
    for (const target of TARGETS) {
      const path = choice ? getAttribute(element, `data-bandit-${target}`) : null;
      const text = path === null ? undefined : boundText(choice?.payload, path, target, element.tagName);
      if (text === undefined) continue;
      if (target === "text") element.setInnerContent(text);
      else setAttribute(element, target, text);
      if (target === "src") element.removeAttribute("srcset");
    }
  }

  const rewriter = new HTMLRewriter().on("[data-bandit]", { element: enter });
  const bound = TARGETS.map((target) => `[data-bandit-${target}]:not([data-bandit])`).join(",");
  return privately(
    rewriter.on(bound, { element: (element) => fill(element, open.at(-1)?.choice) }).transform(response),
  );
}
