import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { SchedulingStrategy } from '../../model/events'
import { matchStrategy } from '../../cpu/shared-settings'
import type { Job } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { hasLatency } from '../../recording/row'
import { leaders } from '../performance/leaders'
import { countBy, groupBy, highest } from '../../model/collections'
import { type WhatIfChange, checkChange, isChange } from './change'
import type { Races } from './races'
import type { Outcomes } from './replay'
import { type Figures, figuresOf, latencyIn, Study, type StudyScope } from './study'
import type { Demand } from './workload'

const MAX_TYPES = 50
const MAX_AFFECTED = 8

export interface Prediction {
  change: WhatIfChange | null
  instructions: number
  /** The figures cover only the latest instructions of a large recording. */
  firstLook: boolean
  recorded: Figures
  /** The replay with nothing changed. It differs from `recorded` by whatever the scheduler did not cause. */
  before: Figures
  after: Figures
  /** `count` is of those that have a latency, as on every panel. */
  types: { type: string; count: number; before: Figures; after: Figures }[]
  affected: {
    id: string
    type: string
    start: EpochMilliseconds
    before: Milliseconds
    after: Milliseconds
  }[]
  races: Races
  /** The change lifts the order between writes, whether or not any of them met in this recording. */
  unordersWrites: boolean
  /** Writes that completed, and that a new `latest` would cancel. */
  droppedWrites: number
  /** Cancelled instructions that would now complete, in a time taken from others of their type. */
  estimated: number
}

/** What a change would have bought, if every instruction arrived when it did and took as long to serve. */
export async function predict(
  data: RecordingData,
  args: StudyScope & { change: WhatIfChange },
  job: Job,
): Promise<Prediction> {
  const { change } = args
  checkChange(change)
  const study = await Study.open(data, args, job, Number(isChange(change)))
  const { counted, baseline } = study
  const { outcomes, races } = isChange(change)
    ? await study.try(change)
    : { outcomes: baseline, races: { count: 0, resources: [] } }
  const compare = (demands: readonly Demand[]): { before: Figures; after: Figures } => ({
    before: figuresOf(demands, baseline),
    after: figuresOf(demands, outcomes),
  })
  const countOf = (test: (demand: Demand) => boolean): number => counted.filter(test).length
  const byType = leaders(
    [...groupBy(counted, ({ row }) => row.type)],
    MAX_TYPES,
    ([, demands]) => demands.length,
    ([type, demands]) =>
      type === change.faster?.type ? Infinity : demands.reduce((sum, { work }) => sum + work, 0),
  )
  const finished = countBy(data.rowsIn(args).filter(hasLatency), ({ type }) => type)
  const types = byType.map(([type, demands]) => ({
    type,
    count: finished.get(type) ?? 0,
    ...compare(demands),
  }))
  await job.pause(1)
  const recorded = figuresOf(counted, study.recorded())
  await job.pause(1)
  const overall = compare(counted)
  await job.pause(1)
  return {
    change: isChange(change) ? change : null,
    instructions: counted.length,
    firstLook: study.firstLook,
    recorded,
    ...overall,
    types,
    affected: mostAffected(counted, baseline, outcomes),
    races,
    unordersWrites: counted.some((demand) => writesUnder('out-of-order', demand, change)),
    droppedWrites: countOf(
      (demand) =>
        outcomes.cancelled[demand.index] > baseline.cancelled[demand.index] &&
        writesUnder('latest', demand, change),
    ),
    estimated: countOf(({ index, estimated }) => estimated && !outcomes.cancelled[index]),
  }
}

function mostAffected(demands: readonly Demand[], before: Outcomes, after: Outcomes): Prediction['affected'] {
  const difference = (demand: Demand): number | null =>
    before.cancelled[demand.index] || after.cancelled[demand.index]
      ? null
      : Math.abs(latencyIn(after, demand) - latencyIn(before, demand)) || null
  return highest(demands, MAX_AFFECTED, difference).map((demand) => ({
    id: demand.row.id,
    type: demand.row.type,
    start: demand.row.start,
    before: latencyIn(before, demand),
    after: latencyIn(after, demand),
  }))
}

/** Whether the change puts one of the instruction's writes under `strategy`. */
function writesUnder(strategy: SchedulingStrategy, { locks }: Demand, { resource }: WhatIfChange): boolean {
  return (
    resource?.strategy === strategy &&
    locks.some(
      (lock) => lock.mode !== 'read' && lock.strategy !== strategy && matchStrategy([resource], lock.id),
    )
  )
}
