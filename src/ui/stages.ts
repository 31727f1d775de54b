import { TIMED_STAGES, type TimedStage } from '../model/events'
import type { RecordingInfo } from '../logging/client/types'
import type { StageTimes } from '../recording/row'

export const totalOf = (stages: StageTimes): number =>
  TIMED_STAGES.reduce((sum, stage) => sum + stages[stage], 0)

/** A HAR has no stages unless it was joined to a recording: its entries are simply put in Execute. */
export function recordedStages(stages: StageTimes | null, recording?: RecordingInfo): StageTimes | null {
  return stages && recording?.format === 'har' && totalOf(stages) === stages.EX ? null : stages
}

/** The longest stage and its share of the whole; undefined where no time was spent or recorded. */
export function longestStage(stages: StageTimes | null): { stage: TimedStage; share: number } | undefined {
  if (!stages || totalOf(stages) === 0) return undefined
  const stage = TIMED_STAGES.reduce((longest, next) => (stages[next] > stages[longest] ? next : longest))
  return { stage, share: stages[stage] / totalOf(stages) }
}

export const stageQuery = (stage: TimedStage): string => `status:committed,failed stage:${stage}`
