import { i18n } from '../../locales'
import type { Facts, FindingKind } from '../../logging/analysis/findings/finding'
import type { FindingsReport } from '../../logging/analysis/findings/report'
import { formatCount, formatDuration } from '../../ui/format'

export type Harm = 'data' | 'time'

export const harmOf = (kind: FindingKind): Harm => (kind === 'stuck' || kind === 'convoy' ? 'time' : 'data')

export const toneOf = (kind: FindingKind): 'danger' | 'warning' =>
  harmOf(kind) === 'data' ? 'danger' : 'warning'

export const isUnchecked = ({ missing }: FindingsReport['checks'][number]): boolean =>
  missing !== null && missing !== 'someResources'

export function formatFacts(facts: Facts): Record<string, string> {
  return Object.fromEntries(
    Object.entries(facts).map(([name, fact]) => [
      name,
      typeof fact === 'string'
        ? fact
        : typeof fact === 'number'
          ? formatCount(fact)
          : formatDuration(fact.ms),
    ]),
  )
}

/** The answer to "is anything wrong?". */
export function leadOf({ instructions, checks, groups: [worst] }: FindingsReport): string {
  const { t } = i18n.global
  const counted = (key: string, count: number): string[] =>
    count > 0 ? [t(`findings.lead.${key}`, { count: formatCount(count) }, count)] : []
  const harms = (['data', 'time'] as const).flatMap((harm) =>
    counted(
      harm,
      checks.reduce((sum, { kind, count }) => sum + (harmOf(kind) === harm ? count : 0), 0),
    ),
  )
  const sentences = worst
    ? [
        ...harms,
        t('findings.lead.worst', { kind: t(`findings.kind.${worst.kind}`).toLowerCase(), type: worst.type }),
      ]
    : [
        t('findings.lead.none', { instructions: formatCount(instructions) }),
        ...counted('unchecked', checks.filter(isUnchecked).length),
      ]
  return sentences.join(' ')
}
