import { TIMED_STAGES, type TimedStage } from '../cpu/events'
import type { StageTimes } from '../logging/recording/row'

export const totalOf = (stages: StageTimes): number =>
  TIMED_STAGES.reduce((sum, stage) => sum + stages[stage], 0)

/** The longest stage and its share of the whole, in whole hundredths; undefined where no time was spent or recorded. */
export function longestStage(stages: StageTimes | null): { stage: TimedStage; share: number } | undefined {
  if (!stages || totalOf(stages) === 0) return undefined
  const stage = TIMED_STAGES.reduce((longest, next) => (stages[next] > stages[longest] ? next : longest))
  return { stage, share: Math.floor((stages[stage] / totalOf(stages)) * 100) / 100 }
}

/** The finished instructions that spent most of their time in a stage. */
export const stageQuery = (stage: TimedStage): string => `status:committed,failed stage:${stage}`
