// The one answer to "is anything wrong?", which the command line, the fixture, MCP and the dashboard all give.
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds } from '../model/clock'
import type { Gap, RecordingData } from '../recording/recording-data'
import type words from '../words/en/doubts'
import { exampleOf, groupKeyOf } from './example'
import type { Facts } from './fault'
import type { CheckResult, FindingScope } from './scan'

export type Outcome = 'clean' | 'faults' | 'cannot-tell'

/** A conflict that the evidence cannot settle, and a replay can. */
export interface UndecidedConflict {
  /** The root whose work came late, and then the other. */
  rootIds: string[]
  callSource: CallSource | null
  /** Of the request whose reply came late. Null where a timeout did. */
  url: string | null
}

/** A reason why finding nothing would not show that nothing is wrong. */
export interface Doubt {
  reason: keyof typeof words
  /** These fill the placeholders of the reason's sentence. */
  facts?: Facts
  /** The id of the recording that it concerns, if the dev server kept that. */
  recording?: string
  conflict?: UndecidedConflict
}

export interface Verdict {
  outcome: Outcome
  /** Beside faults, they mean that there may be more. */
  doubts: Doubt[]
}

const MAX_UNDECIDED = 12

export const EXIT_CODES: Record<Outcome, number> = { clean: 0, faults: 1, 'cannot-tell': 2 }

/** `faults` counts the findings that are severe enough to fail. A fault stands whatever else is missing. */
export function verdictOf(faults: number, doubts: Doubt[]): Verdict {
  return { outcome: faults > 0 ? 'faults' : doubts.length > 0 ? 'cannot-tell' : 'clean', doubts }
}

/** The recording gave the checks nothing to judge. That casts no doubt on another that is judged with it. */
export const isIdle = ({ reason }: Doubt): boolean =>
  reason === 'nothing' || reason === 'nothingSince' || reason === 'noCheck'

export function doubtsOf(data: RecordingData, results: CheckResult[], scope: FindingScope): Doubt[] {
  const from = Math.max(scope.since ?? -Infinity, scope.range?.start ?? -Infinity)
  return [...lossesOf(data, from), ...idlenessOf(data, results, scope), ...undecidedOf(data, results)]
}

/** The latest of the conflicts at each line. */
function undecidedOf(data: RecordingData, results: CheckResult[]): Doubt[] {
  const latest = new Map(
    results.flatMap(({ kind, undecided }) =>
      undecided.map((fault) => [groupKeyOf(fault), { kind, fault }] as const),
    ),
  )
  return [...latest.values()].slice(-MAX_UNDECIDED).map(({ kind, fault }) => {
    const { rootIds, facts, callSource } = exampleOf(data, kind, fault)
    const roots = rootIds.slice(0, 2).flatMap((id) => data.app.root(id) ?? [])
    return {
      reason: 'undecided',
      facts: { first: roots[0].name, second: roots[1].name, resource: facts.resource },
      conflict: {
        rootIds: roots.map(({ id }) => id),
        callSource,
        url: data.app.request(fault.race?.older.afterRequest)?.request.url ?? null,
      },
    }
  })
}

/** What a recording lacks from a time on, one doubt for each cause. */
export function lossesOf(data: RecordingData, from: EpochMilliseconds = -Infinity): Doubt[] {
  const { marks, evicted, dropped } = data.state
  const lost = new Map<Doubt['reason'], number>()
  for (const mark of marks) {
    if (mark.kind === 'gap' && endOf(data, mark) >= from)
      lost.set(mark.cause, (lost.get(mark.cause) ?? 0) + mark.events)
  }
  // Only the latest marks are kept, but the count is of the whole recording.
  if (from === -Infinity && dropped > (lost.get('dropped') ?? 0)) lost.set('dropped', dropped)
  // The oldest instructions are pruned first, so all of them began before the oldest that is left had ended.
  const prunedUntil = data.rows.find(({ end }) => end !== null)?.end ?? Infinity
  if (evicted > 0 && prunedUntil >= from) lost.set('pruned', evicted)
  return [...lost].map(([reason, count]) => (count > 0 ? { reason, facts: { count } } : { reason }))
}

/** A damaged segment is marked where it began, and reaches to the next one. */
function endOf({ table }: RecordingData, { time, cause }: Gap): EpochMilliseconds {
  if (cause === 'unreadable') return Infinity
  if (cause !== 'damaged') return time
  return table.segments.find(({ firstTime }) => firstTime > time)?.firstTime ?? Infinity
}

function idlenessOf(data: RecordingData, results: CheckResult[], { since }: FindingScope): Doubt[] {
  if (results.some(({ faults }) => faults.length > 0)) return []
  const isRecent = (time: EpochMilliseconds): boolean => time >= (since ?? -Infinity)
  if (!data.rows.some(({ start }) => isRecent(start)) && !data.app.writes.some(({ time }) => isRecent(time)))
    return [{ reason: since === undefined ? 'nothing' : 'nothingSince' }]
  return results.every(({ ran }) => ran === 'no') ? [{ reason: 'noCheck' }] : []
}
