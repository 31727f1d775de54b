interface Watch {
  url: string
  /** The browser stamps a request's entry during the call that starts it: between these two readings. */
  calledAt: number
  returnedAt: number
  answeredAt: number | undefined
  onEntry: (entry: PerformanceResourceTiming, calledAt: number) => void
}

export interface TimingWatch {
  /** Call straight after the call that starts the request. */
  started(): void
  /** Call when the headers arrive. */
  answered(): void
  /** Call if the request fails: it has no timings worth waiting for. */
  forget(): void
}

/** A body that is never read never gets an entry, so the oldest watches have to give way. */
const MAX_WATCHES = 1000
/** Readings that should be equal differ in their last bits. */
const ROUNDING = 0.001

const watches = new Set<Watch>()
/** Entries that fit several requests, until the others have found their own. */
const undecided = new Map<PerformanceResourceTiming, Watch[]>()
let observer: PerformanceObserver | undefined

/**
 * Finds the Resource Timing entry of the request that the caller is about to start. An entry that could
 * belong to another request for the same URL is given to neither.
 */
export function watchResourceTiming(url: string, onEntry: Watch['onEntry']): TimingWatch {
  if (!observer && globalThis.PerformanceObserver?.supportedEntryTypes.includes('resource')) {
    observer = new PerformanceObserver((list) => match(list.getEntries() as PerformanceResourceTiming[]))
    observer.observe({ type: 'resource' })
  }
  const calledAt = performance.now()
  const watch: Watch = {
    url: withoutHash(url),
    calledAt,
    returnedAt: calledAt,
    answeredAt: undefined,
    onEntry,
  }
  watches.add(watch)
  if (watches.size > MAX_WATCHES) forget(watches.values().next().value as Watch)
  return {
    started: () => void (watch.returnedAt = performance.now()),
    answered: () => void (watch.answeredAt = performance.now()),
    forget: () => forget(watch),
  }
}

function forget(watch: Watch): void {
  watches.delete(watch)
  if (watches.size > 0) return
  observer?.disconnect()
  observer = undefined
}

function match(entries: PerformanceResourceTiming[]): void {
  for (const entry of entries) {
    const url = withoutHash(entry.name)
    const fits = (watch: Watch): boolean =>
      watch.url === url &&
      watch.calledAt - ROUNDING <= entry.startTime &&
      watch.returnedAt + ROUNDING >= entry.startTime &&
      (watch.answeredAt ?? -1) + ROUNDING >= entry.responseStart
    undecided.set(entry, [...watches].filter(fits))
  }
  while (decide());
}

/** Gives each request the one entry that fits it alone. Returns whether that settled any. */
function decide(): boolean {
  const claims = new Map<Watch, PerformanceResourceTiming[]>()
  for (const [entry, candidates] of undecided) {
    const [watch, rival] = candidates.filter((candidate) => watches.has(candidate))
    if (rival) continue
    undecided.delete(entry)
    if (watch) claims.set(watch, [...(claims.get(watch) ?? []), entry])
  }
  for (const [watch, [entry, rival]] of claims) {
    forget(watch)
    if (!rival) watch.onEntry(entry, watch.calledAt)
  }
  return claims.size > 0
}

function withoutHash(url: string): string {
  return url.split('#')[0]
}
