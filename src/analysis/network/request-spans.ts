import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { foldPhase } from '../../recording/fold-phase'
import type { RecordingData } from '../../recording/recording-data'
import { type AttemptRow, provokedDelay, type RequestRow } from '../../recording/request-row'
import { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import { type PhaseSpan, spansOf } from '../../recording/spans'
import { Picker } from '../../recording/segment/picker'
import { entryOf, firstIndex } from '../../model/collections'

const REQUEST_ID = new Picker(['requestId'])
const FEW_REQUESTS = 100
/** Less than this between two phases is the rounding of their clocks. */
const SLIVER: Milliseconds = 0.05

/** `spansOf` for a few of an instruction's requests, without folding all the others. */
export function spansOfRequests(
  data: RecordingData,
  row: InstructionRow,
  requests: readonly RequestRow[],
): Map<AttemptRow, PhaseSpan[]> {
  const attempts = requests.flatMap((request) => request.attempts)
  if (attempts.length === 0) return new Map()
  if (row.requests.length <= FEW_REQUESTS || requests.some(({ id }) => id === null)) return spansOf(data, row)
  const replays = new Map(requests.map(({ id }) => [id, new InstructionRow(row.id, row.index)]))
  const closed = new Map<AttemptRow, PhaseSpan[]>()
  const collect = (attempt: AttemptRow, span: PhaseSpan, replaces: boolean): void => {
    const spans = entryOf(closed, attempt, () => [])
    if (replaces) spans[spans.findLastIndex(({ phase }) => phase === span.phase)] = span
    else spans.push(span)
  }
  const start = attempts.reduce((least, attempt) => Math.min(least, attempt.start), Infinity)
  const end = attempts.reduce((most, attempt) => Math.max(most, attempt.end ?? Infinity), -Infinity)
  const positions = data.positionsOf(row)
  for (let at = firstIndex(positions, (one) => data.table.time(one) >= start); at < positions.length; at++) {
    const event = data.cursorAt(positions[at])
    if (event.time > end) break
    const replay = event.type === 'network.phase' && replays.get(String(event.payload(REQUEST_ID)[0]))
    if (replay) foldPhase(replay, event, collect)
  }
  const result = new Map<AttemptRow, PhaseSpan[]>()
  for (const request of requests) {
    for (const attempt of request.attempts) {
      const twin = replays
        .get(request.id)
        ?.requests.at(0)
        ?.attempts.find(({ number }) => number === attempt.number)
      const spans = (twin && closed.get(twin)) ?? []
      for (let open = attempt.open; open; open = open.next)
        spans.push({ phase: open.phase, start: open.start, end: null, cutShort: false, error: null })
      result.set(
        attempt,
        spans.sort((a, b) => a.start - b.start),
      )
    }
  }
  return result
}

/** Time of a request that lies in none of its phases. With those it sums to the whole. */
export interface RequestGap extends TimeRange {
  cause: 'BACKOFF' | 'PROVOKED' | 'UNTRACED'
  before?: number
}

type DrawnAttempt = TimeRange & { number: number; spans: PhaseSpan[] }

export function gapsOf(
  request: RequestRow,
  end: EpochMilliseconds,
  attempts: readonly DrawnAttempt[],
): RequestGap[] {
  const gaps: RequestGap[] = []
  const { provoked } = request
  if (provoked)
    gaps.push({ cause: 'PROVOKED', start: provoked.start, end: provoked.start + provokedDelay(request, end) })
  let reached = attempts.at(0)?.end ?? Infinity
  for (const attempt of attempts) {
    if (attempt.start > reached)
      gaps.push({ cause: 'BACKOFF', start: reached, end: attempt.start, before: attempt.number })
    reached = Math.max(reached, attempt.end)
  }
  const spans = attempts.flatMap((attempt) =>
    attempt.spans.map(({ start, end }) => ({ start, end: end ?? attempt.end })),
  )
  if (spans.length > 0) {
    let covered = request.start
    for (const next of [...spans, ...gaps, { start: end, end }].sort((a, b) => a.start - b.start)) {
      gaps.push({ cause: 'UNTRACED', start: covered, end: Math.min(next.start, end) })
      covered = Math.max(covered, next.end)
    }
  }
  return gaps.filter((gap) => gap.end - gap.start > SLIVER)
}
