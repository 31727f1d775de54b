/** Resolves a URL as `fetch` would here. Throws a TypeError where `fetch` would. */
export function pageUrl(url: string): URL {
  return new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href)
}
