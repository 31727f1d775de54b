import type { TimelinePage } from '../../analysis/timeline/timeline'
import { nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { kindColor, spendColor } from '../../ui/theme'
import type { LegendEntry } from '../kit/types'

/** What an ordinary app's timeline draws, besides stages and phases. */
export function legendOf(kinds: readonly string[], { rows, frames }: TimelinePage): LegendEntry[] {
  return [
    ...kinds.map((kind) => ({ label: nameOf('kind', kind), color: kindColor(kind) })),
    rows.some(({ writes }) => writes.length > 0) && {
      label: t('timeline.write'),
      color: 'var(--text)',
      diamond: true,
    },
    frames.length > 0 && { label: t('story.frame'), color: spendColor('script') },
    rows.some(({ held }) => held.length > 0) && {
      label: t('story.spend.provoked'),
      color: spendColor('provoked'),
    },
  ].filter((entry) => entry !== false)
}
