/** Headers that would let a shared cache keep the page, or let a browser take an old copy for the new one. */
const CACHE_HEADERS = [
  "cdn-cache-control",
  "cloudflare-cdn-cache-control",
  "surrogate-control",
  "expires",
  "etag",
  "last-modified",
];

/** The same response, for this visitor alone. Not `no-store`, which would make the back button decide again. */
export function privately(response: Response): Response {
  const copy = new Response(response.body, response);
  for (const name of CACHE_HEADERS) copy.headers.delete(name);
  copy.headers.set(
    "cache-control",
    response.headers.get("cache-control")?.includes("no-store") ? "private, no-store" : "private, no-cache",
  );
  return copy;
}
