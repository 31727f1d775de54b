import type { FrameScript, ProvokeMode } from '../../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { isOnStaleConnection, type RequestRow } from '../../recording/request-row'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import { overlap, type TimeRange } from '../../recording/scope'
import { spansOf } from '../../recording/spans'
import { holdOf, requestEnd } from '../network/request-time'
import { entryOf, highest } from '../../model/collections'
import { requestsUnder } from './family'
import { topmost } from './layers'
import { ordinaryKindOf } from './shown-bar'

export type RequestRef = Pick<RequestRow, 'method' | 'url'>

export type Activity =
  | { kind: 'resource'; resources: readonly string[] }
  | { kind: 'slot'; slots: number | null }
  /** In the scheduler, for a reason that was not recorded. */
  | { kind: 'queue' }
  | { kind: 'phase'; phase: string; request: RequestRef; stale: boolean }
  /** Between two attempts. */
  | { kind: 'backoff' }
  /** A request is out, in no known phase. */
  | { kind: 'request'; request: RequestRef }
  | { kind: 'stage'; stage: Exclude<TimedStage, 'SCH'> }
  /** The page was too busy to go on, or to take a reply that had come. */
  | { kind: 'main-thread'; script: FrameScript | null }
  /** Provoking held its reply. */
  | { kind: 'provoked'; mode: ProvokeMode }
  | { kind: 'paused'; reason: string }
  /** In an ordinary app: its own code, or a wait that was not recorded. */
  | { kind: 'own' }
  | { kind: 'unknown' }

export interface Stretch extends TimeRange {
  activity: Activity
}

export interface Share {
  activity: Activity
  time: Milliseconds
}

const MAX_RESOURCES = 8
const LONGEST_URL = 200
/** Phases are not read for an instruction with more requests than this. */
export const MAX_TRACED = 500

const SOME_REQUEST: Activity = { kind: 'request', request: { method: null, url: null } }

export const isWait = ({ kind }: Activity): boolean => ['resource', 'slot', 'queue'].includes(kind)

export const requestRef = ({ method, url }: RequestRef): RequestRef => ({
  method,
  url: url?.slice(0, LONGEST_URL) ?? null,
})

/** The stages whose opening was recorded. The others count as no time at all, which may not be so. */
export function stagesSeen(row: InstructionRow): TimedStage[] {
  const opened = [row.start, row.scheduledAt, row.executingAt, row.settledAt, row.writeBackAt]
  return TIMED_STAGES.filter((_, index) => opened[index] !== null)
}

/** Its stages and its waits in the scheduler. Where they overlap, the later one is the more exact. */
export function schedulingOf(row: InstructionRow, until: EpochMilliseconds): Stretch[] {
  const layers: Stretch[] = [{ start: row.start, end: Infinity, activity: { kind: 'unknown' } }]
  if (ordinaryKindOf(row)) return [...layers, { start: row.start, end: Infinity, activity: { kind: 'own' } }]
  const seen = stagesSeen(row)
  const bounds = stageBoundaries(row, until)
  TIMED_STAGES.forEach((stage, index) => {
    if (!bounds || !seen.includes(stage)) return
    const activity: Activity = stage === 'SCH' ? { kind: 'queue' } : { kind: 'stage', stage }
    layers.push({ start: bounds[index], end: Infinity, activity })
  })

  const issuedAt = row.issuedAt ?? row.executingAt ?? Infinity
  const wait = (start: EpochMilliseconds, length: Milliseconds | null, activity: Activity): void =>
    void layers.push({ start, end: Math.min(issuedAt, start + (length ?? Infinity)), activity })
  const onResources = (resources: readonly string[]): Activity => ({
    kind: 'resource',
    resources: resources.slice(0, MAX_RESOURCES),
  })
  const onSlot: Activity = { kind: 'slot', slots: row.slots }
  const { scheduledAt, resourceWait, slotWait, waiting } = row
  if (scheduledAt !== null && slotWait) wait(scheduledAt, null, onSlot)
  if (scheduledAt !== null && resourceWait) wait(scheduledAt, resourceWait, onResources(row.resources))
  if (waiting) wait(waiting.since, null, waiting.kind === 'slot' ? onSlot : onResources(row.resources))
  for (const { start, waitTime, resources } of row.conflicts) wait(start, waitTime, onResources(resources))
  return layers
}

/** The long frames that overlap a range, each with its longest script. */
export function longFramesIn(
  { app }: RecordingData,
  range: TimeRange,
): (TimeRange & { script: FrameScript | null })[] {
  return app.frames
    .filter(({ start, duration }) => overlap(range, start, start + duration) > 0)
    .map(({ start, duration, scripts }) => ({
      start,
      end: start + duration,
      script: highest(scripts, 1, (script) => script.duration).at(0) ?? null,
    }))
}

/** What some requests were doing, the most exact last. */
export function networkLayers(data: RecordingData, all: readonly SentRequest[]): Stretch[] {
  const [requests, pauses, phases, holds]: Stretch[][] = [[], [], [], []]
  const traced = new Map<InstructionRow, ReturnType<typeof spansOf>>()
  const isTraced = (row: InstructionRow): boolean => Math.max(all.length, row.requests.length) <= MAX_TRACED
  for (const { request: sent, row } of all) {
    const request = requestRef(sent)
    const end = requestEnd(row, sent) ?? Infinity
    requests.push({ start: sent.start, end, activity: { kind: 'request', request } })
    const hold = holdOf(sent, end)
    if (hold && sent.provoked)
      holds.push({ ...hold, activity: { kind: 'provoked', mode: sent.provoked.settings.mode } })
    if (!isTraced(row)) continue
    sent.attempts.forEach((attempt, index) => {
      if (attempt.terminal === 'FAILED' && attempt.end !== null) {
        const next = sent.attempts[index + 1]?.start ?? end
        pauses.push({ start: attempt.end, end: next, activity: { kind: 'backoff' } })
      }
      for (const span of entryOf(traced, row, () => spansOf(data, row)).get(attempt) ?? []) {
        const range = { start: span.start, end: span.end ?? Infinity }
        const { phase } = span
        // A browser's DISPATCH is the time from the network having the reply to the page taking it.
        const activity: Activity =
          phase === 'DISPATCH' && attempt.source === 'measured'
            ? { kind: 'main-thread', script: longestScriptIn(data, range) }
            : { kind: 'phase', phase, request, stale: phase === 'TTFB' && isOnStaleConnection(attempt) }
        phases.push({ ...range, activity })
      }
    })
  }
  return [
    ...(all.length > MAX_TRACED ? joined(requests) : requests),
    ...pauses,
    ...phases.sort((a, b) => a.start - b.start),
    ...holds,
  ]
}

/** Joins requests that overlap into one wait that names no request. */
function joined(requests: Stretch[]): Stretch[] {
  const runs: Stretch[] = []
  for (const next of requests.sort((a, b) => a.start - b.start)) {
    const run = runs.at(-1)
    if (!run || next.start > run.end) runs.push(next)
    else Object.assign(run, { end: Math.max(run.end, next.end), activity: SOME_REQUEST })
  }
  return runs
}

function longestScriptIn(data: RecordingData, range: TimeRange): FrameScript | null {
  return (
    highest(longFramesIn(data, range), 1, ({ start, end }) => overlap(range, start, end)).at(0)?.script ??
    null
  )
}

export const pauseLayers = ({ pauses }: InstructionRow): Stretch[] =>
  pauses.map(({ start, end, reason }) => ({
    start,
    end: end ?? Infinity,
    activity: { kind: 'paused', reason },
  }))

/** Every layer of what it did, the most exact last. One that is still going on ends at Infinity. */
export function layersOf(data: RecordingData, row: InstructionRow, until: EpochMilliseconds): Stretch[] {
  const settledAt = row.settledAt ?? Infinity
  const frames = ordinaryKindOf(row) ? longFramesIn(data, { start: row.start, end: until }) : []
  return [
    ...schedulingOf(row, until),
    ...frames.map(({ script, ...range }): Stretch => ({
      ...range,
      activity: { kind: 'main-thread', script },
    })),
    ...networkLayers(data, requestsUnder(data, row)).map((layer) => ({
      ...layer,
      end: Math.min(layer.end, settledAt),
    })),
    ...pauseLayers(row),
  ]
}

/** What was going on once everything at `time` had happened. */
export function stretchAt(layers: readonly Stretch[], time: EpochMilliseconds): Stretch {
  return layers.findLast(({ start, end }) => start <= time && time < end) ?? layers[0]
}

/** How a span of time was spent, longest first. Each instant counts once, for its most exact layer. */
export function sharesOf(layers: readonly Stretch[], within: TimeRange): Share[] {
  const shares = new Map<string, Share>()
  for (const { layer, start, end } of topmost(layers, within)) {
    const { activity } = layer
    const key =
      activity.kind === 'request' || activity.kind === 'main-thread'
        ? activity.kind
        : JSON.stringify({ ...activity, request: null })
    const share = entryOf(shares, key, () => ({ activity, time: 0 }))
    // Time that is shared between requests is not told as a wait for the first of them.
    if (
      share.activity.kind === 'request' &&
      activity.kind === 'request' &&
      share.activity.request.url !== activity.request.url
    )
      share.activity = SOME_REQUEST
    share.time += end - start
  }
  return leadWithLargestFamily([...shares.values()].sort((a, b) => b.time - a.time))
}

/** A queue that took most of the time in two waits must not lose the blame to one long network phase. */
function leadWithLargestFamily(shares: Share[]): Share[] {
  const familyOf = ({ activity }: Share): string =>
    isWait(activity) ? 'SCH' : activity.kind === 'stage' ? activity.stage : 'EX'
  const totals = new Map<string, Milliseconds>()
  for (const share of shares) totals.set(familyOf(share), (totals.get(familyOf(share)) ?? 0) + share.time)
  const largest = Math.max(...totals.values())
  const lead = shares.findIndex((share) => totals.get(familyOf(share)) === largest)
  return lead > 0 ? [shares[lead], ...shares.toSpliced(lead, 1)] : shares
}
