const ID_SHAPES = [
  /^\d+$/,
  /^\d+(?:[-_:]\d+)+$/,
  /^(?=.*\d)[\da-f-]{8,}$/i,
  // Long random tokens have digits in more than one place, which slugs do not.
  /^(?=(?:.*?\d[a-z]){2})[\w-]{16,}$/i,
  /^[a-z]{1,12}[-_:]\d+$/i,
]
/** Longer segments are cut before they are matched, so that the time stays bounded. */
const LONGEST_ID = 128

export interface RequestTypeOptions {
  /** Patterns such as `/articles/:slug`, for ids that do not look like ids. */
  routes?: readonly string[]
  /** The page's URL. The host of a request to another site is part of its type. */
  page?: string
}

/** The instruction type of a request that is an instruction by itself: `GET /tasks/:id`. */
export function requestType(method: string, url: string, { routes, page }: RequestTypeOptions = {}): string {
  const segments = pathOf(url).split('/')
  const named = routes ? namedByRoute(segments, routes) : []
  const host = page && isOtherSite(url, page) ? hostOf(url) : ''
  const path = segments.map((segment, index) => named[index] ?? foldId(segment)).join('/')
  return `${method.toUpperCase()} ${host}${path}`
}

export function pathOf(url: string): string {
  // The rest of a data or blob URL is its content, which has no place in a type.
  const inline = /^(?:data|blob):/i.exec(url)
  if (inline) return inline[0].toLowerCase()
  return url.split(/[?#]/, 1)[0].replace(/^(?:[a-z][\w+.-]*:)?\/\/[^/]*/i, '') || '/'
}

/** With its port; empty for a relative URL. */
export function hostOf(url: string): string {
  return /^(?:[a-z][\w+.-]*:)?\/\/(?:[^/?#]*@)?([^/?#]*)/i.exec(url)?.[1].toLowerCase() ?? ''
}

/** Another port or subdomain is the same site. */
export function isOtherSite(url: string, page: string): boolean {
  const [theirs, ours] = [url, page].map((one) => siteOf(hostOf(one)))
  return theirs !== '' && ours !== '' && theirs !== ours
}

/** The registered domain, as near as can be told without the list of public suffixes. */
function siteOf(host: string): string {
  const name = host.replace(/:\d+$/, '')
  if (/^[\d.]+$|^\[/.test(name)) return name
  if (name.endsWith('.localhost')) return 'localhost'
  const labels = /\.(?:com?|org|net|gov|edu|ac)\.[a-z]{2}$/.test(name) ? 3 : 2
  return name.split('.').slice(-labels).join('.')
}

function foldId(segment: string): string {
  const start = segment.slice(0, LONGEST_ID)
  return /\d/.test(start) && ID_SHAPES.some((shape) => shape.test(start)) ? ':id' : segment
}

/**
 * The segments that the best route covers, at their places in the path. The longest route wins, and then the one
 * with fewest parameters. One that starts with a fixed segment may stand under a prefix such as `/api`.
 */
function namedByRoute(segments: readonly string[], routes: readonly string[]): (string | undefined)[] {
  let best: (string | undefined)[] = []
  let bestScore = 0
  for (const route of routes) {
    const parts = pathOf(route).split('/').filter(Boolean)
    const isParameter = parts.map((part) => part.startsWith(':') || part === '*')
    const score = parts.length * 100 - isParameter.filter(Boolean).length
    const fitsAt = (start: number): boolean =>
      parts.every((part, index) =>
        isParameter[index] ? Boolean(segments[start + index]) : segments[start + index] === part,
      )
    const start = segments.findIndex((_, at) => (at === 1 || !isParameter[0]) && fitsAt(at))
    if (start < 0 || score <= bestScore) continue
    best = [...Array.from<undefined>({ length: start }), ...parts]
    bestScore = score
  }
  return best
}

export function checkRoutes(routes: unknown): void {
  if (routes === undefined) return
  if (!Array.isArray(routes) || routes.some((route) => typeof route !== 'string' || !route.includes('/')))
    throw new TypeError("routes must be a list of paths, such as ['/articles/:slug'].")
}
