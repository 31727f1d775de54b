import type { EpochMilliseconds, Milliseconds } from '../../../../model/clock'
import type { RecordingData } from '../../../recording/recording-data'
import { openSpanOf } from '../../../recording/request-row'
import { type InstructionRow } from '../../../recording/row'
import { attemptOutcome } from '../../network/request-trace'
import { blockersOf } from '../../conflicts/resource-conflicts'
import { type Distribution, distributionOf, entryOf, firstIndex } from '../../shared/statistics'
import type { Fault } from '../fault'
import { type Inspectors, type Rule, type Scene } from '../rule'

/** "Far longer" is beyond all of these: a floor, and multiples of its type's median and p95. */
const SHORTEST: Milliseconds = 1_000
const TIMES_THE_MEDIAN = 10
const TIMES_THE_P95 = 3
/** For a type of which no instruction has ended. */
const LIMIT_WITH_NO_USUAL: Milliseconds = 30_000

/** In flight far longer than its type's usual, or left an attempt with no terminal. */
export const stuck: Rule = { kind: 'stuck', severity: 'warning', lacks: () => undefined, inspect }

function inspect({ data }: Scene): Inspectors {
  const usualOf = new Map<string, Distribution | null>()
  const lastSeen = lastSeenFinder(data)
  const lastGap = data.state.marks.findLast(({ kind }) => kind === 'gap')?.time ?? -Infinity

  function overdue(row: InstructionRow): Fault | undefined {
    // Its ending may be among the events that were lost.
    if (lastGap >= row.start) return undefined
    if (row.partial && row.requests.every(({ attempts }) => attempts.every(({ terminal }) => terminal)))
      return undefined
    const until = lastSeen(row)
    const age = until - row.start
    if (age < SHORTEST) return undefined
    const usual = entryOf(usualOf, row.type, () =>
      distributionOf(data.outcomes.latenciesOf(row.type).latencies),
    )
    const limit = usual
      ? Math.max(usual.p50 * TIMES_THE_MEDIAN, usual.p95 * TIMES_THE_P95)
      : LIMIT_WITH_NO_USUAL
    if (age < limit) return undefined
    const isQueued = row.waiting !== null || row.conflicts.some(({ waitTime }) => waitTime === null)
    const blockers = isQueued ? blockersOf(row).flatMap((id) => data.row(id) ?? []) : []
    const span = row.requests.map(openSpanOf).find((open) => open !== null)
    return {
      variant: !usual ? 'stuckAlone' : isQueued ? 'stuckWaiting' : 'stuckRunning',
      rows: [row, ...blockers.filter((blocker) => blocker.end === null && blocker !== row)],
      resource: (isQueued ? row.conflicts.at(-1) : undefined)?.resources.at(0) ?? row.resources.at(0),
      facts: {
        age: { ms: age },
        ...(usual && { usual: { ms: usual.p50 } }),
        ...(span && { phase: span.phase }),
      },
      cost: age,
      moments: [
        { row, time: row.start, step: 'started' },
        ...(usual ? [{ row, time: row.start + usual.p50, step: 'overdue' } as const] : []),
        ...(span ? [{ row, time: span.phaseSince, step: 'stalled' } as const] : []),
        { row, time: until, step: 'unfinished', fault: true },
      ],
    }
  }

  function leak(row: InstructionRow, end: EpochMilliseconds): Fault | undefined {
    for (const request of row.requests) {
      const attempt = request.attempts.find((one) => attemptOutcome(data, row, one) === 'leak')
      if (!attempt) continue
      // A real request outlives an action that does not await it, and a timeout that does not abort it.
      const mayGoOn = attempt.source === 'measured' && request.end === null
      if (mayGoOn && lastSeen(row) - attempt.start < LIMIT_WITH_NO_USUAL) continue
      return {
        variant: 'leak',
        rows: [row],
        resource: row.resources.at(0),
        facts: { attempt: attempt.number },
        moments: [
          { row, time: attempt.start, step: 'attempted', fault: true },
          { row, time: end, step: 'ended' },
        ],
      }
    }
    return undefined
  }

  return { unfinished: overdue, row: (row) => (row.end === null ? undefined : leak(row, row.end)) }
}

/** Until when an instruction's page is known to have run: now, or its last event once it is gone. */
function lastSeenFinder(data: RecordingData): (row: InstructionRow) => EpochMilliseconds {
  const reloads = data.state.marks.flatMap(({ kind, time }) => (kind === 'reload' ? [time] : []))
  const pageOf = (row: InstructionRow): number =>
    firstIndex(reloads, (time) => time > data.lastEventTime(row))
  let lastOfPage: EpochMilliseconds[] | undefined
  return (row) => {
    if (pageOf(row) === reloads.length) return data.seenUntil()
    if (!lastOfPage) {
      lastOfPage = new Array<number>(reloads.length + 1).fill(-Infinity)
      for (const other of data.rows) {
        const page = pageOf(other)
        lastOfPage[page] = Math.max(lastOfPage[page], data.lastEventTime(other))
      }
    }
    return lastOfPage[pageOf(row)]
  }
}
