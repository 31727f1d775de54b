import type { Race, RaceLane } from '../../analysis/story/race'
import type { TimeRange } from '../../recording/scope'

/** The room after the fault, as a share of the time up to it. */
const AFTERMATH = 0.35

const actedAt = ({ request, earlier, write }: RaceLane): number =>
  Math.min(write.time, request?.start ?? Infinity, earlier?.time ?? Infinity)

/** From the first act to a little after the fault. A cause that began long before, as a page's load, is left out. */
export function axisOfRace({ older, newer, wrong }: Race): TimeRange {
  const acted = Math.min(actedAt(older), actedAt(newer))
  const causes = [older, newer].flatMap(({ write }) => write.root?.start ?? [])
  const start = Math.min(acted, ...causes.filter((time) => acted - time < wrong.start - acted))
  return { start, end: wrong.start + Math.max(wrong.start - start, 0.01) * AFTERMATH }
}
