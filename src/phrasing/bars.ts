import { TIMED_STAGES, type TimedStage } from '../model/events'
import type { InstructionBar } from '../analysis/shared/instruction-bar'
import type { TimeRange } from '../recording/scope'

export function stagesOfBar({ bounds }: InstructionBar): (TimeRange & { stage: TimedStage })[] {
  return bounds
    ? TIMED_STAGES.map((stage, index) => ({ stage, start: bounds[index], end: bounds[index + 1] }))
    : []
}

/** The axis is never empty, so that its length can be divided by. */
export function axisAround(ranges: readonly TimeRange[]): TimeRange {
  const start = Math.min(...ranges.map((range) => range.start))
  return { start, end: Math.max(start + 0.01, ...ranges.map((range) => range.end)) }
}
