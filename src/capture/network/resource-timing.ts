import { type Milliseconds, pageTime } from '../../model/clock'
import { pageWide } from '../../model/page-wide'
import { ambientSink } from '../ambient'
import { notebookOf } from '../sink'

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
/** Clock readings that should be equal differ in their last bits. */
const ROUNDING: Milliseconds = 0.001
/** Firefox and WebKit read their clocks in whole milliseconds, and not all from one process. */
const COARSE_ROUNDING: Milliseconds = 2

const timings = /* @__PURE__ */ pageWide('resource-timing', () => ({
  observer: undefined as PerformanceObserver | undefined,
  watches: new Set<Watch>(),
  /** Entries that have come and are not yet matched. */
  collected: [] as PerformanceResourceTiming[],
  /** Entries that fit several requests, until the others have found their own. */
  undecided: new Map<PerformanceResourceTiming, Watch[]>(),
}))

/**
 * Finds the Resource Timing entry of the request that the caller is about to start. An entry that could
 * belong to another request for the same URL is given to neither.
 */
export function watchResourceTiming(url: string, onEntry: Watch['onEntry']): TimingWatch {
  const { observer, watches } = timings()
  if (!observer && globalThis.PerformanceObserver?.supportedEntryTypes.includes('resource')) {
    timings().observer = new PerformanceObserver((list) => collectTimings(list.getEntries()))
    timings().observer?.observe({ type: 'resource' })
  }
  const calledAt = pageTime()
  const watch: Watch = { url, calledAt, returnedAt: calledAt, answeredAt: undefined, onEntry }
  if (watches.add(watch).size > MAX_WATCHES) watches.delete(watches.values().next().value as Watch)
  return {
    started: () => void (watch.returnedAt = pageTime()),
    answered: () => void (watch.answeredAt = pageTime()),
    forget: () => void watches.delete(watch),
  }
}

/**
 * Call it as a request ends: its entry has usually come, and taking it costs far less than being called back.
 * While the page's recorder runs, entries are matched when its batch goes.
 */
export function collectTimings(entries = timings().observer?.takeRecords() ?? []): void {
  const { collected } = timings()
  const isDue = collected.length > 0
  for (const entry of entries) collected.push(entry as PerformanceResourceTiming)
  if (isDue || collected.length === 0) return
  const sink = ambientSink()
  const notebook = sink?.enabled ? notebookOf(sink) : undefined
  if (notebook) notebook.defer(matchTimings)
  else matchTimings()
}

export function matchTimings(): void {
  const late = timings()
    .collected.splice(0)
    .filter((entry) => !findCandidates(entry, false))
  while (decide());
  // WebKit stamps an entry as the request leaves, well after the call, and Firefox does after a redirect.
  for (const entry of late) findCandidates(entry, true)
  while (decide());
}

function findCandidates(entry: PerformanceResourceTiming, mayBeLate: boolean): boolean {
  if (mayBeLate && !/^(?:fetch|xmlhttprequest)$/.test(entry.initiatorType)) return false
  const { watches, undecided } = timings()
  const { name, startTime, responseStart } = entry
  const rounding = mayBeLate ? COARSE_ROUNDING : ROUNDING
  const candidates = [...watches].filter(
    ({ url, calledAt, returnedAt, answeredAt = -Infinity }) =>
      calledAt - rounding <= startTime &&
      (mayBeLate ? answeredAt : returnedAt) + rounding >= startTime &&
      answeredAt + rounding >= responseStart &&
      withoutHash(url) === withoutHash(name),
  )
  if (candidates.length > 0) undecided.set(entry, candidates)
  return candidates.length > 0
}

/** Gives each request the one entry that fits it alone. Returns whether that settled any. */
function decide(): boolean {
  const { watches, undecided } = timings()
  if (undecided.size > 2 * MAX_WATCHES) undecided.clear()
  const claims = new Map<Watch, PerformanceResourceTiming[]>()
  for (const [entry, candidates] of undecided) {
    const watch = candidates.find((candidate) => watches.has(candidate))
    if (candidates.some((rival) => rival !== watch && watches.has(rival))) continue
    undecided.delete(entry)
    if (watch) claims.set(watch, [...(claims.get(watch) ?? []), entry])
  }
  for (const [watch, [entry, rival]] of claims) {
    watches.delete(watch)
    if (!rival) watch.onEntry(entry, watch.calledAt)
  }
  return claims.size > 0
}

function withoutHash(url: string): string {
  return url.split('#', 1)[0]
}

/** What came before a request's first byte, in times since the page's origin. */
export interface EarlyPhases {
  spans: [phase: 'QUEUE' | 'DNS' | 'CONNECT' | 'TLS', from: Milliseconds, to: Milliseconds][]
  firstByte: { waitNs: number; reusedConnection: boolean; protocol?: string }
}

/** Undefined where the browser hides them. */
export function earlyPhasesOf(entry: PerformanceResourceTiming): EarlyPhases | undefined {
  const { fetchStart, connectEnd, requestStart, nextHopProtocol } = entry
  if (requestStart === 0) return undefined
  const reusedConnection = connectEnd <= fetchStart
  const waitNs = Math.round((entry.responseStart - requestStart) * 1e6)
  const firstByte = { waitNs, reusedConnection, ...(nextHopProtocol && { protocol: nextHopProtocol }) }
  if (reusedConnection) return { firstByte, spans: [['QUEUE', fetchStart, requestStart]] }
  const { domainLookupStart, domainLookupEnd, connectStart, secureConnectionStart } = entry
  const spans: EarlyPhases['spans'] = [
    ['QUEUE', fetchStart, domainLookupStart],
    ['DNS', domainLookupStart, domainLookupEnd],
    ['CONNECT', connectStart, secureConnectionStart || connectEnd],
  ]
  if (secureConnectionStart > 0) spans.push(['TLS', secureConnectionStart, connectEnd])
  return { firstByte, spans }
}
