<script setup lang="ts">
import { computed } from 'vue'
import { groupBy } from '../../model/collections'
import { TIMED_STAGES } from '../../model/events'
import type { Comparison, TypeComparison } from '../../analysis/compare/compare'
import type { FigureDifference } from '../../analysis/compare/differences'
import { formatCount, joinSentences, nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import type { IconName } from '../kit/icons'
import ChangeMark from './ChangeMark.vue'
import { changeOf, formatFigure, isMarked, OUTCOMES, type Unit, UNITS } from './figures'

const MAX_PER_VERDICT = 4
const ORDER = ['better', 'worse', 'changed', 'rare'] as const
const LOOKS: Record<Comparison['verdict'] | 'pending', [IconName, string]> = {
  better: ['check', 'success'],
  worse: ['warning', 'danger'],
  mixed: ['warning', 'warning'],
  changed: ['warning', 'warning'],
  same: ['minus', 'text-muted'],
  pending: ['clock', 'text-muted'],
  rare: ['help', 'warning'],
  unrelated: ['help', 'text-muted'],
  tooFew: ['help', 'text-muted'],
}

interface Line {
  difference: FigureDifference
  unit?: Unit
  subject: string
  figures: string
  remark?: string
}

const { comparison } = defineProps<{ comparison: Comparison }>()

/** A sample can show a change, but not that there is none. */
const verdict = computed(() =>
  comparison.firstLook && ['same', 'rare', 'tooFew'].includes(comparison.verdict)
    ? 'pending'
    : comparison.verdict,
)
const hint = computed(() =>
  ['same', 'rare', 'tooFew', 'unrelated'].includes(verdict.value)
    ? t(`compare.${verdict.value}Hint`, { count: comparison.fewestValues })
    : undefined,
)

/** The stage that accounts for most of a change in latency. */
function causeOf({ stages }: TypeComparison, { verdict }: FigureDifference): string | undefined {
  const size = (stage: (typeof TIMED_STAGES)[number]): number => Math.abs(changeOf(stages[stage]) ?? 0)
  const largest = TIMED_STAGES.reduce((a, b) => (size(b) > size(a) ? b : a))
  return stages[largest].verdict === verdict
    ? t('compare.mostlyIn', { stage: nameOf('stage', largest) })
    : undefined
}

function linesOf(row: TypeComparison): Line[] {
  return OUTCOMES.flatMap((outcome): Line | [] => {
    const [difference, unit] = [row.outcomes[outcome], UNITS[outcome]]
    const subject = `${row.type ?? t('compare.allTypes')} · ${t(`compare.outcome.${outcome}`)}`
    const figures = `${formatFigure(difference.before, unit)} → ${formatFigure(difference.after, unit)}`
    const line = { difference, unit, subject, figures }
    if (isMarked(difference))
      return { ...line, remark: unit === 'duration' ? causeOf(row, difference) : undefined }
    const isToldByType = row.type === null && comparison.types.some(({ outcomes }) => outcomes[outcome].rare)
    if (!difference.rare || isToldByType || comparison.firstLook) return []
    return { ...line, remark: t(row.counts.includes(0) ? 'compare.oneSided' : 'compare.tooRare') }
  })
}

const lines = computed(() => {
  // A fault that vanished or appeared is worth a line, even where the counts are too small to be sure.
  const findings = comparison.findings
    .filter((one) => isMarked(one) || (one.counts.includes(0) && comparison.verdict !== 'unrelated'))
    .map((difference): Line => ({
      difference,
      subject: t(`findings.kind.${difference.kind}`),
      figures: difference.counts.map(formatCount).join(' → '),
      remark: isMarked(difference) ? undefined : t('compare.tooRare'),
    }))
  const all = [...findings, ...[comparison.overall, ...comparison.types].flatMap(linesOf)]
  const groups = groupBy(all, ({ difference }) => (isMarked(difference) ? difference.verdict : 'rare'))
  const shown = ORDER.flatMap((group) => groups.get(group)?.slice(0, MAX_PER_VERDICT) ?? [])
  return { shown, more: all.length - shown.length }
})

/** "It got better" must not stand alone over a slow new type, or over saves that are now cancelled. */
const answer = computed(() => {
  const isOpen = ({ difference }: Line): boolean =>
    isMarked(difference)
      ? difference.verdict === 'changed'
      : !!difference.rare && (difference.after ?? 0) > (difference.before ?? 0)
  const hasMore = verdict.value === 'better' && lines.value.shown.some(isOpen)
  const text = joinSentences([
    t(`compare.verdict.${verdict.value}`),
    ...(hasMore ? [t('compare.butMore')] : []),
  ])
  const [icon, color] = LOOKS[hasMore ? 'mixed' : verdict.value]
  return { text, icon, color }
})
</script>

<template>
  <section class="verdict" role="status">
    <p class="answer">
      <AppIcon :name="answer.icon" :size="22" :style="{ color: `var(--${answer.color})` }" />
      {{ answer.text }}
    </p>
    <p v-if="hint" class="muted">{{ hint }}</p>
    <ul v-if="lines.shown.length > 0">
      <li v-for="(line, index) in lines.shown" :key="index" class="row">
        <span class="subject">{{ line.subject }}</span>
        <strong class="num">{{ line.figures }}</strong>
        <ChangeMark v-if="isMarked(line.difference)" :difference="line.difference" :unit="line.unit" />
        <span v-if="line.remark" class="muted">{{ line.remark }}</span>
      </li>
      <li v-if="lines.more > 0" class="muted">{{ counted('compare.more', lines.more) }}</li>
    </ul>
  </section>
</template>

<style scoped>
.verdict {
  display: grid;
  gap: var(--space-1);
  padding: var(--space-2) 2px;
}
.answer {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  font-size: var(--text-xl);
  font-weight: 600;
}
.verdict > :not(.answer) {
  margin-left: 30px;
}
ul {
  display: grid;
  gap: var(--space-1);
}
li {
  row-gap: 0;
}
.answer svg {
  flex: none;
}
.subject {
  overflow-wrap: anywhere;
}
</style>
