import { t } from '../../ui/i18n'
import type { AttemptWaterfall, RequestSummary, RequestTrace } from '../../analysis/network/request-trace'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, nameOf } from '../../ui/format'
import { phaseColor } from '../../ui/theme'
import { axisAround } from '../../phrasing/bars'
import { requestName } from '../../phrasing/request-name'
import type { LegendEntry } from '../kit/types'

/** Also names the places where a request can be that are not phases. */
export function placeName(phase: string): string {
  const isPlace = ['HEADERS', 'BACKOFF', 'UNTRACED', 'PROVOKED'].includes(phase)
  return isPlace ? t(`network.place.${phase}`) : nameOf('phase', phase)
}

/** With its query string, and with its operation where one URL serves many. */
export function requestLabel(request: RequestSummary, room?: number): string {
  const { type, method } = request
  const isOperation = type !== null && !type.startsWith(`${method} `)
  return isOperation ? `${type} · ${requestName(request, room)}` : requestName(request, room)
}

/** If a request's end was not seen, only the least time that it took is known. */
export function formatLength({ start, end, current, outcome }: RequestTrace, less = 0): string {
  const isUnended = Boolean(current) || ['leak', 'incomplete', 'interrupted'].includes(outcome)
  return `${isUnended ? '≥ ' : ''}${formatDuration(Math.max(0, end - start - less))}`
}

export const originName = (origin: string): string =>
  origin === '/' ? t('network.sameOrigin') : origin.replace(/^https:\/\//, '')

export const sourceName = (source: string): string =>
  ['measured', 'simulated', 'imported'].includes(source) ? t(`network.source.${source}`) : source

export const extentOf = (requests: readonly RequestTrace[]): TimeRange =>
  axisAround(requests.flatMap((request) => [request, ...request.attempts]))

/** Each phase's spans in the order that the phases began, and the time during which any of them went on. */
export function phasesOf(
  attempt: AttemptWaterfall,
): { phase: string; spans: AttemptWaterfall['spans']; time: number }[] {
  return [...new Set(attempt.spans.map(({ phase }) => phase))].map((phase) => {
    const spans = attempt.spans.filter((span) => span.phase === phase)
    let time = 0
    let reached = -Infinity
    for (const span of spans) {
      const end = span.end ?? attempt.end
      time += Math.max(0, end - Math.max(span.start, reached))
      reached = Math.max(reached, end)
    }
    return { phase, spans, time }
  })
}

/** In a real request, DISPATCH is the wait for the page's thread, and is named so. */
export const mainThreadEntry = (): LegendEntry => ({
  label: t('network.mainThread'),
  color: phaseColor('DISPATCH'),
  hint: t('network.mainThreadHint'),
})
