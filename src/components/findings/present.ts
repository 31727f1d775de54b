import type { LocationQuery, RouteLocationRaw } from 'vue-router'
import { i18n } from '../../locales'
import type { Facts, FindingKind } from '../../logging/analysis/findings/finding'
import type { Example, FindingGroup, FindingsReport } from '../../logging/analysis/findings/report'
import { formatCount, formatDuration, joinSentences } from '../../ui/format'
import { sharedParameters } from '../../ui/locations'

export type Harm = 'data' | 'time'

export const harmOf = (kind: FindingKind): Harm => (kind === 'stuck' || kind === 'convoy' ? 'time' : 'data')

export const toneOf = (kind: FindingKind): 'danger' | 'warning' =>
  harmOf(kind) === 'data' ? 'danger' : 'warning'

export const isUnchecked = ({ missing }: FindingsReport['checks'][number]): boolean =>
  missing !== null && missing !== 'someResources'

/** Instructions of one type are told apart by letter. */
export function laneNames({ lanes }: Example): string[] {
  return lanes.map(({ id, type }, index) => {
    if (!type) return id
    const twins = lanes.filter((lane) => lane.type === type)
    return twins.length > 1 ? `${type} (${String.fromCharCode(65 + twins.indexOf(lanes[index]))})` : type
  })
}

/** What fills the placeholders of an example's sentence. */
export function formatFacts(example: Example): Record<string, string> {
  const [first, second] = laneNames(example)
  const facts: Facts = { ...example.facts, first, ...(second && { second }) }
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

/** The findings screen, unfolded at one group. */
export function groupLocation(current: LocationQuery, { key }: FindingGroup): RouteLocationRaw {
  return { name: 'findings', query: { ...sharedParameters(current), finding: key } }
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
  return joinSentences(sentences)
}
