// What the transform, in Node, tells the page of each call and assignment in the app's source.

export const SiteFlag = {
  /** It calls a method that changes its object, such as `push`. */
  Mutates: 1,
  /** The new value is made from the old: `n.value++`, `setCount(count + 1)`. */
  ReadsFirst: 2,
  /** Its function returns a value and writes no state, as the functions of an API module do. */
  Returns: 4,
  /** It also only passes on a URL that its function was given. */
  Forwards: 8,
  /** It assigns to a pattern, and so to several places. */
  Destructures: 16,
} as const

/**
 * `name` is what the site writes to, declares or calls, as written, and `within` the function that it stands in.
 * `servedLine` is its line in the compiled module.
 */
export type SiteRow = [
  line: number,
  column: number,
  flags: number,
  name: string,
  servedLine: number,
  within?: string,
]

/** A site's id is its module's id, a dot, and the index of its row. The rows are JSON, parsed when first needed. */
export type SiteTables = Record<string, [file: string, rows: string]>

/** The global in which modules leave their tables, whether or not the recorder has started. */
export const SITES_GLOBAL = '__frontcpuSites'
/** The global that transformed code calls. Where it is missing, as in a worker, that code runs as if it were plain. */
export const RUNTIME_GLOBAL = '__frontcpu'
