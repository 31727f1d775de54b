import type { UnfinishedInstruction } from '../../analysis/overview/in-flight'
import type { Overview } from '../../analysis/overview/overview'
import type { StageTimes } from '../../recording/row'
import { formatCount, formatDuration, formatPercent, nameOf } from '../../ui/format'
import { STUCK_MS } from '../../ui/request-kinds'
import { longestStage } from '../../ui/stages'
import { pauseReason } from '../../phrasing/answers'
import { paragraph, type Part, sayIn, type Sentence } from '../../phrasing/sentence'

const say = sayIn('overview.answer')
const link = ({ id, name }: { id: string; name: string }): Part => ({ text: name, instruction: id })

export const isStuck = ({ phase, unanswered, held, interrupted }: UnfinishedInstruction): boolean =>
  !interrupted && !held && (phase?.length ?? unanswered ?? 0) >= STUCK_MS

function hanging(unfinished: readonly UnfinishedInstruction[]): Sentence[] {
  const row = unfinished.find((each) => isStuck(each) || (each.held?.by === 'pause' && !each.interrupted))
  if (!row) return []
  const slots = { type: link(row), duration: { text: formatDuration(row.age) } }
  return [
    row.held?.by === 'pause'
      ? say('paused', { ...slots, reason: { text: pauseReason(row.held.reason) } })
      : say('hanging', slots),
  ]
}

export function stateOfThings(
  { totals: { committed, failed }, provokedFailures, slowest: [slowest] }: Overview,
  unfinished: readonly UnfinishedInstruction[],
  stages: StageTimes | null,
): Sentence {
  const now = hanging(unfinished)
  if (committed + failed === 0) return now.at(0) ?? say('nothing')
  const longest = longestStage(stages)
  const share = (rate: number): Part => ({ text: formatPercent(rate) })
  const own = failed - provokedFailures
  const provoked = { text: formatCount(provokedFailures), query: 'provoked:true' }
  return paragraph([
    ...now,
    ...(own > 0 ? [say('failed', { rate: share(own / (committed + own)) })] : []),
    ...(provokedFailures > 0 ? [say('provoked', { count: provoked }, provokedFailures)] : []),
    ...(failed + now.length === 0 ? [say('noneFailed')] : []),
    ...(longest
      ? [say('stage', { share: share(longest.share), stage: { text: nameOf('stage', longest.stage) } })]
      : []),
    say('slowest', { type: link(slowest), duration: { text: formatDuration(slowest.duration) } }),
  ])
}
