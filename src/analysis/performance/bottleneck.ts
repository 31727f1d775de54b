import type { Milliseconds } from '../../model/clock'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import { NETWORK_PHASES } from '../../model/trace-event'
import type { RecordingData } from '../../recording/recording-data'
import { totalPhaseTime } from '../../recording/request-row'
import { type InstructionRow, retriesOf, stagesOf } from '../../recording/row'
import { blockerChain } from '../conflicts/resource-conflicts'
import { highest } from '../../model/collections'
import { delaysOf } from './tail'

interface StageShare {
  stage: TimedStage
  duration: Milliseconds
  percentage: number
}

export interface SlowDiagnosis {
  instructionId: string
  /** So far, if it has not ended. */
  totalDuration: Milliseconds
  bottleneck: StageShare | null
  breakdown: StageShare[]
  suggestions: string[]
}

export function diagnoseSlow(data: RecordingData, id: string): SlowDiagnosis {
  const row = data.row(id)
  if (!row) throw new Error(`There is no instruction "${id}" in this recording.`)
  const end = data.endOf(row)
  const totalDuration = end - row.start
  const stages = stagesOf(row, end)
  const breakdown = (stages ? TIMED_STAGES : []).map((stage) => {
    const duration = stages?.[stage] ?? 0
    return { stage, duration, percentage: totalDuration && (duration / totalDuration) * 100 }
  })
  const bottleneck = highest(breakdown, 1, ({ duration }) => duration).at(0) ?? null
  return {
    instructionId: id,
    totalDuration,
    bottleneck,
    breakdown,
    suggestions: suggest(data, row, bottleneck?.stage ?? null),
  }
}

function suggest(data: RecordingData, row: InstructionRow, stage: TimedStage | null): string[] {
  switch (stage) {
    case null:
      return ['Its stage times were not recorded, so where the time went is unknown.']
    case 'IF':
      return ['Most of the time passed before it was scheduled: look for slow work in resourceIdentifier.']
    case 'SCH':
      return [suggestForQueue(data, row)]
    case 'EX':
      return suggestForExecution(data, row)
    case 'RES':
      return [
        'Most of the time went on turning the response into a result: return less, or combine it faster.',
      ]
    case 'WB':
      return [
        'Most of the time went on write-back: a slow commit, or an earlier optimistic update that had to land first.',
      ]
  }
}

function suggestForQueue(data: RecordingData, row: InstructionRow): string {
  if ((row.slotWait ?? 0) > (row.resourceWait ?? 0) || row.waiting?.kind === 'slot') {
    return 'It queued for a free slot: raise maxConcurrency, or give it a higher priority.'
  }
  const resources = [...new Set(row.conflicts.flatMap((conflict) => conflict.resources))]
  const root = blockerChain(data, row).slice(1).at(-1)
  const waitedFor = resources.length > 0 ? resources.join(', ') : 'a resource or a slot'
  const behind = root ? `, behind ${root.type} (${root.id})` : ''
  return `It queued for ${waitedFor}${behind}: shorten the holder, lock a narrower resource, or use the read-write or latest strategy.`
}

function suggestForExecution(data: RecordingData, row: InstructionRow): string[] {
  const { provoked, mainThread } = delaysOf(data, row)
  const half = (data.endOf(row) - row.start) / 2
  if (provoked > half) return ['Most of the time is a delay that provoking added. The network was not slow.']
  if (mainThread > half)
    return ['Its reply was ready, and waited for the main thread: shorten the script that ran meanwhile.']
  const [phase] = highest(NETWORK_PHASES, 1, (name) => totalPhaseTime(row.requests, name))
  const retries = retriesOf(row) ?? 0
  return [
    phase
      ? `Most of the time went on its request, whose longest phase was ${phase}.`
      : 'Most of the time went on its request or its execute function: cache it, or make it do less.',
    ...(retries > 0 ? [`It took ${retries + 1} attempts: see why the earlier ones failed.`] : []),
  ]
}
