import { inProcess, personalise } from "../../src/personalise/index.ts";
import service from "../../src/worker.ts";

export * from "../../src/worker.ts";

const PROSE = `<div class="review"><p>${"A film about a harbour in winter. ".repeat(6)}<a href="/more">More</a></p></div>\n`;
const pages = new Map<number, { html: Uint8Array; items: string[] }>();

/** A page of this many covers, each followed by 2 KB of other markup. */
function pageOf(covers: number) {
  const items = Array.from({ length: covers }, (_, i) => `film${i}`);
  const tiles = items.map(
    (item) =>
      `<a data-bandit="covers" data-bandit-item="${item}"><img src="/default.jpg" data-bandit-src="src"></a>${PROSE.repeat(8)}`,
  );
  return { html: new TextEncoder().encode(`<!doctype html>${tiles.join("")}`), items };
}

/** A site that serves its page at /site/WAY/COVERS, and also runs the service. */
export default {
  ...service,
  fetch(request, env, context) {
    const [, site, way, covers] = new URL(request.url).pathname.split("/");
    if (site !== "site") return service.fetch(request, env, context);
    if (!pages.has(+covers)) pages.set(+covers, pageOf(+covers));
    const { html, items } = pages.get(+covers);
    const page = new Response(html, { headers: { "content-type": "text/html" } });
    if (way === "untouched") return page;
    if (way === "rewriter")
      return new HTMLRewriter()
        .on("img", { element: (image) => void image.setAttribute("src", "/red.jpg") })
        .transform(page);
    const options = { service: way === "binding" ? env.BANDIT : inProcess(env, context), onError: console.error };
    return personalise(request, options).rewrite(page, { covers: { items } });
  },
};
