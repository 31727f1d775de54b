/** Resolves a URL as `fetch` would here. Throws a TypeError where `fetch` would. */
export function pageUrl(url: string): URL {
  return new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href)
}

/** What parsing would leave as it is: no default port, no dot segment, nothing to escape. */
const PLAIN_URL = /^(?:https?:\/\/[a-z][a-z\d.-]*(?::(?!80\/|443\/|0)\d{1,4})?)?\/(?!\/)[\w\-./?=&%:,~+]*$/
const DOT_SEGMENT = /\/(?:\.|%2e)/i

let latest = { base: '', origin: '' }

/** The origin against which a path is resolved; empty where there is no page. */
export function pageOrigin(): string {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href ?? ''
  if (base !== latest.base) latest = { base, origin: /^https?:\/\/[^/@]+(?=\/)/.exec(base)?.[0] ?? '' }
  return latest.origin
}

export function pageHref(url: string): string {
  if (!PLAIN_URL.test(url) || DOT_SEGMENT.test(url)) return pageUrl(url).href
  if (url[0] !== '/') return url
  const origin = pageOrigin()
  return origin ? origin + url : pageUrl(url).href
}
