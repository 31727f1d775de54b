import { t } from '../../ui/i18n'
import type { ComparedFigure } from '../../analysis/compare/compare'
import type { FigureDifference } from '../../analysis/compare/differences'
import { formatDuration, formatNumber, formatPercent } from '../../ui/format'

export type Unit = 'duration' | 'rate'

export const UNITS: Record<ComparedFigure, Unit> = {
  p50: 'duration',
  p95: 'duration',
  errorRate: 'rate',
  cancelRate: 'rate',
  rollbackRate: 'rate',
}
export const OUTCOMES = Object.keys(UNITS) as ComparedFigure[]

export const isMarked = ({ verdict }: FigureDifference): boolean =>
  verdict !== 'noise' && verdict !== 'untested'

export const changeOf = ({ before, after }: FigureDifference): number | null =>
  before === null || after === null ? null : after - before

/** A side with no value has a dash: it had no such instruction. */
export function formatFigure(value: number | null, unit: Unit): string {
  return value === null ? '–' : unit === 'rate' ? formatPercent(value) : formatDuration(value)
}

/** −42%, 3.1×, or for a rate +12 pt. */
export function formatChange(difference: FigureDifference, unit: Unit): string {
  const change = changeOf(difference) ?? 0
  const [sign, size] = [change < 0 ? '−' : '+', Math.abs(change)]
  if (unit === 'rate') return t('compare.points', { change: sign + formatNumber(size * 100) })
  if (!difference.before) return sign + formatDuration(size)
  const ratio = size / difference.before
  return change > 0 && ratio >= 1 ? `${formatNumber(ratio + 1)}×` : `${sign}${Math.round(ratio * 100)}%`
}
