import type { CallSource } from '../../model/events'

/** What the transform knows of a call or an assignment. */
export const SiteFlag = {
  /** An assignment, or a call of a method that changes its object, such as `push`. */
  Writes: 1,
  /** The new value is made from the old: `n.value++`, `setCount(count + 1)`. */
  ReadsFirst: 2,
  /** Its function returns a value and writes no state, as the functions of an API module do. */
  Returns: 4,
  /** It also only passes on a URL that its function was given. */
  Forwards: 8,
} as const

/** One call or assignment in the app's source. */
export interface Site {
  readonly source: CallSource
  readonly flags: number
  /** What it writes to or declares, as written: `results`, `todo.done`. */
  readonly name: string | undefined
}

/** The app's calls in progress, innermost first. Unlike the engine's stack, it lasts across `await` and `then`. */
export interface Frame {
  readonly site: Site
  readonly caller: Frame | undefined
  readonly depth: number
}

const MOST_FRAMES = 6

export function sitesOf(innermost: Frame | undefined): Site[] {
  const sites: Site[] = []
  for (let frame = innermost; frame && sites.length < MOST_FRAMES; frame = frame.caller)
    if (frame.site !== sites.at(-1)) sites.push(frame.site)
  return sites
}

/** A chain that calls itself for ever would otherwise keep every frame. */
export function shortened(frame: Frame | undefined): Frame | undefined {
  if (!frame || frame.depth < 8 * MOST_FRAMES) return frame
  return sitesOf(frame).reduceRight<Frame | undefined>(
    (caller, site) => ({ site, caller, depth: (caller?.depth ?? 0) + 1 }),
    undefined,
  )
}

/** The site that decided to make a request: past the helpers and API modules that only carry it out. */
export function decidingSite(sites: readonly Site[]): Site | undefined {
  return sites.find(({ flags, source }, index) => {
    if (index === sites.length - 1 || !(flags & SiteFlag.Returns)) return true
    if (flags & SiteFlag.Forwards) return false
    return sites.slice(index + 1).every((caller) => caller.source.file === source.file)
  })
}
