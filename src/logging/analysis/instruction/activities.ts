import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import { TIMED_STAGES, type TimedStage } from '../../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import type { AttemptRow, RequestRow } from '../../recording/request-row'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import { overlap, type TimeRange } from '../../recording/scope'
import { spansOf } from '../../recording/spans'
import { requestEnd } from '../network/request-trace'
import { entryOf } from '../shared/statistics'

export type RequestRef = Pick<RequestRow, 'method' | 'url'>

/** What an instruction is busy with, as exactly as its events tell. */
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
  | { kind: 'unknown' }

export interface Stretch extends TimeRange {
  activity: Activity
}

export interface Share {
  activity: Activity
  time: Milliseconds
}

const MOST_RESOURCES = 8
const LONGEST_URL = 200

export const isWait = ({ kind }: Activity): boolean => ['resource', 'slot', 'queue'].includes(kind)

export const requestRef = ({ method, url }: RequestRow): RequestRef => ({
  method,
  url: url?.slice(0, LONGEST_URL) ?? null,
})

/** The request went out on a connection that had died silently. */
const isStale = ({ failedPhase, reusedConnection, error }: AttemptRow): boolean =>
  failedPhase === 'TTFB' && reusedConnection !== false && /watchdog|stale/i.test(error ?? '')

/** The stages whose opening was recorded. The others count as no time at all, which may not be so. */
export function stagesSeen(row: InstructionRow): TimedStage[] {
  const opened = [row.start, row.scheduledAt, row.executingAt, row.settledAt, row.writeBackAt]
  return TIMED_STAGES.filter((_, index) => opened[index] !== null)
}

/** Its stages and its waits in the scheduler. Where they overlap, the later one is the more exact. */
export function schedulingOf(row: InstructionRow, until: EpochMilliseconds): Stretch[] {
  const layers: Stretch[] = [{ start: row.start, end: Infinity, activity: { kind: 'unknown' } }]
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
    resources: resources.slice(0, MOST_RESOURCES),
  })
  const onSlot: Activity = { kind: 'slot', slots: row.slots }
  const { scheduledAt, resourceWait, slotWait, waiting } = row
  if (scheduledAt !== null && slotWait) wait(scheduledAt, null, onSlot)
  if (scheduledAt !== null && resourceWait) wait(scheduledAt, resourceWait, onResources(row.resources))
  if (waiting) wait(waiting.since, null, waiting.kind === 'slot' ? onSlot : onResources(row.resources))
  for (const { start, waitTime, resources } of row.conflicts) wait(start, waitTime, onResources(resources))
  return layers
}

function networkOf(data: RecordingData, row: InstructionRow): Stretch[] {
  if (row.requests.length === 0) return []
  const spans = spansOf(data, row)
  const [requests, pauses, phases]: Stretch[][] = [[], [], []]
  for (const sent of row.requests) {
    const request = requestRef(sent)
    const end = requestEnd(row, sent) ?? Infinity
    requests.push({ start: sent.start, end, activity: { kind: 'request', request } })
    sent.attempts.forEach((attempt, index) => {
      if (attempt.terminal === 'FAILED' && attempt.end !== null) {
        const next = sent.attempts[index + 1]?.start ?? end
        pauses.push({ start: attempt.end, end: next, activity: { kind: 'backoff' } })
      }
      for (const { phase, start, end } of spans.get(attempt) ?? []) {
        const stale = phase === 'TTFB' && isStale(attempt)
        phases.push({ start, end: end ?? Infinity, activity: { kind: 'phase', phase, request, stale } })
      }
    })
  }
  const settledAt = row.settledAt ?? Infinity
  return [...requests, ...pauses, ...phases.sort((a, b) => a.start - b.start)].map((layer) => ({
    ...layer,
    end: Math.min(layer.end, settledAt),
  }))
}

/** Every layer of what it did, the most exact last. One that is still going on ends at Infinity. */
export function layersOf(data: RecordingData, row: InstructionRow, until: EpochMilliseconds): Stretch[] {
  return [...schedulingOf(row, until), ...networkOf(data, row)]
}

/** What was going on once everything at `time` had happened. */
export function stretchAt(layers: readonly Stretch[], time: EpochMilliseconds): Stretch {
  return layers.findLast(({ start, end }) => start <= time && time < end) ?? layers[0]
}

/** How a span of time was spent, longest first. Each instant counts once, for its most exact layer. */
export function sharesOf(layers: readonly Stretch[], within: TimeRange): Share[] {
  const visible = layers.filter(({ start, end }) => overlap(within, start, end) > 0)
  const clamp = (time: number): number => Math.max(within.start, Math.min(within.end, time))
  const cuts = [...new Set(visible.flatMap(({ start, end }) => [clamp(start), clamp(end)]))]
  const places = new Map(cuts.sort((a, b) => a - b).map((time, index) => [time, index]))
  const owners = new Int32Array(Math.max(0, cuts.length - 1)).fill(-1)
  visible.forEach(({ start, end }, layer) =>
    owners.fill(layer, places.get(clamp(start)), places.get(clamp(end))),
  )

  const shares = new Map<string, Share>()
  owners.forEach((layer, index) => {
    if (layer < 0) return
    const { activity } = visible[layer]
    const share = entryOf(shares, JSON.stringify({ ...activity, request: null }), () => ({
      activity,
      time: 0,
    }))
    share.time += cuts[index + 1] - cuts[index]
  })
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
