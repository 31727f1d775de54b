<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { TIMED_STAGES } from '../../model/events'
import type { Comparison, TypeComparison } from '../../analysis/compare/compare'
import type { FigureDifference } from '../../analysis/compare/differences'
import { formatCount, nameOf } from '../../ui/format'
import AppIcon from '../kit/AppIcon.vue'
import type { IconName } from '../kit/icons'
import ChangeMark from './ChangeMark.vue'
import { changeOf, formatChange, formatFigure, isMarked, OUTCOMES, UNITS } from './figures'

const MAX_PER_VERDICT = 4
const LOOKS: Record<Comparison['verdict'] | 'pending', [IconName, string]> = {
  better: ['check', 'success'],
  worse: ['warning', 'danger'],
  mixed: ['warning', 'warning'],
  same: ['minus', 'text-muted'],
  pending: ['clock', 'text-muted'],
  rare: ['help', 'warning'],
  unrelated: ['help', 'text-muted'],
  tooFew: ['help', 'text-muted'],
}

interface Line {
  verdict: FigureDifference['verdict']
  subject: string
  figures: string
  change?: string
  remark?: string
}

const { comparison } = defineProps<{ comparison: Comparison }>()
const { t } = useI18n()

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
    const line = {
      verdict: difference.verdict,
      subject: `${row.type ?? t('compare.allTypes')} · ${t(`compare.outcome.${outcome}`)}`,
      figures: `${formatFigure(difference.before, unit)} → ${formatFigure(difference.after, unit)}`,
    }
    if (!isMarked(difference)) {
      return difference.rare && row.type !== null && !comparison.firstLook
        ? { ...line, verdict: 'untested', remark: t('compare.tooRare') }
        : []
    }
    const remark = unit === 'duration' ? causeOf(row, difference) : undefined
    return { ...line, change: formatChange(difference, unit), remark }
  })
}

const lines = computed(() => {
  const findings = comparison.findings.flatMap((finding): Line[] => {
    const { kind, counts, verdict } = finding
    // A fault that vanished or appeared is worth a line, even where the counts are too small to be sure.
    if (!isMarked(finding) && (!counts.includes(0) || verdict === 'untested')) return []
    const remark = isMarked(finding) ? undefined : t('compare.unproven')
    return [
      { verdict, subject: t(`findings.kind.${kind}`), figures: counts.map(formatCount).join(' → '), remark },
    ]
  })
  const all = [...findings, ...[comparison.overall, ...comparison.types].flatMap(linesOf)]
  const of = (verdict: Line['verdict']): Line[] => all.filter((line) => line.verdict === verdict)
  const shown = [
    ...of('better').slice(0, MAX_PER_VERDICT),
    ...of('worse').slice(0, MAX_PER_VERDICT),
    ...of('untested').slice(0, MAX_PER_VERDICT),
    ...of('noise'),
  ]
  return { shown, more: all.length - shown.length }
})
</script>

<template>
  <section class="verdict" role="status">
    <p class="answer">
      <AppIcon :name="LOOKS[verdict][0]" :size="22" :style="{ color: `var(--${LOOKS[verdict][1]})` }" />
      {{ t(`compare.verdict.${verdict}`) }}
    </p>
    <p v-if="hint" class="muted">{{ hint }}</p>
    <ul v-if="lines.shown.length > 0">
      <li v-for="(line, index) in lines.shown" :key="index" class="row">
        <span class="subject">{{ line.subject }}</span>
        <strong class="num">{{ line.figures }}</strong>
        <ChangeMark v-if="line.change" :better="line.verdict === 'better'">{{ line.change }}</ChangeMark>
        <ChangeMark
          v-else-if="line.verdict === 'better' || line.verdict === 'worse'"
          :better="line.verdict === 'better'"
        />
        <span v-if="line.remark" class="muted">{{ line.remark }}</span>
      </li>
      <li v-if="lines.more > 0" class="muted">{{ t('compare.more', { count: formatCount(lines.more) }) }}</li>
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
.subject {
  overflow-wrap: anywhere;
}
strong {
  font-weight: 600;
}
</style>
