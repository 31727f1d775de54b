import { t } from '../../ui/i18n'
import type { WhatIfChange } from '../../analysis/what-if/change'
import { formatDuration, formatNumber, formatPercent } from '../../ui/format'

/** A smaller share than this rounds to no change. */
const NOTICEABLE = 0.005

export type Trend = 'better' | 'worse' | 'same'

export function describeChange({ slots, resource, faster }: WhatIfChange): string {
  const parts = [
    slots === Infinity ? t('what-if.change.unlimited') : slots && t('what-if.change.slots', { slots }, slots),
    resource && t('what-if.change.resource', resource),
    faster && t('what-if.change.faster', { type: faster.type, factor: formatNumber(faster.factor) }),
  ]
  return parts.filter(Boolean).join(t('what-if.change.and'))
}

export function trendOf(before: number | null, after: number | null): Trend {
  if (before === null || after === null || Math.abs(after - before) <= NOTICEABLE * before) return 'same'
  return after < before ? 'better' : 'worse'
}

export function describeDifference(before: number | null, after: number | null): string {
  if (before === null || after === null) return formatDuration(null)
  const trend = trendOf(before, after)
  if (trend === 'same') return t('what-if.same')
  const size = Math.abs(after - before)
  return `${trend === 'better' ? '−' : '+'}${before > 0 ? formatPercent(size / before) : formatDuration(size)}`
}
