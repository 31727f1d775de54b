import { i18n } from '../../ui/i18n'
import type { WaitTotals } from '../../analysis/conflicts/conflict-summary'
import { formatCount, formatDuration } from '../../ui/format'
import type { ChartTooltip } from '../kit/types'

export const shownName = (name: string): string => name || i18n.global.t('common.unknown')

/** Sorts `task:2` before `task:10`. Unlike a ranking, this order does not change as the counts do. */
export const byName = new Intl.Collator('en', { numeric: true }).compare

export function totalsRows({ count, average, longest }: WaitTotals): ChartTooltip['rows'] {
  const { t } = i18n.global
  return [
    { label: t('conflicts.conflicts'), value: formatCount(count) },
    { label: t('conflicts.averageWait'), value: formatDuration(average) },
    { label: t('common.longest'), value: formatDuration(longest) },
  ]
}
