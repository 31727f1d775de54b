import { TIMED_STAGES, type TimedStage } from '../model/events'
import type { InstructionBar } from '../analysis/shared/instruction-bar'
import type { TimeRange } from '../recording/scope'

/** Its five stages, in order; none where they were not recorded. */
export function stagesOfBar({ bounds }: InstructionBar): (TimeRange & { stage: TimedStage })[] {
  return bounds
    ? TIMED_STAGES.map((stage, index) => ({ stage, start: bounds[index], end: bounds[index + 1] }))
    : []
}

/** Never empty, so that it can be divided by. */
export function axisAround(ranges: readonly TimeRange[]): TimeRange {
  const start = Math.min(...ranges.map((range) => range.start))
  return { start, end: Math.max(start + 0.01, ...ranges.map((range) => range.end)) }
}
