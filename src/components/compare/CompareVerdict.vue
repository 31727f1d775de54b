<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { TIMED_STAGES } from '../../model/events'
import type { Comparison, TypeComparison } from '../../logging/analysis/compare/compare'
import type { FigureDifference } from '../../logging/analysis/compare/differences'
import { formatCount, nameOf } from '../../ui/format'
import AppIcon from '../kit/AppIcon.vue'
import type { IconName } from '../kit/icons'
import ChangeMark from './ChangeMark.vue'
import { changeOf, formatChange, formatFigure, isMarked, OUTCOMES, UNITS } from './figures'

const MOST_OF_A_VERDICT = 4
const LOOKS: Record<Comparison['verdict'], [IconName, string]> = {
  better: ['check', 'success'],
  worse: ['warning', 'danger'],
  mixed: ['warning', 'warning'],
  same: ['minus', 'text-muted'],
  tooFew: ['help', 'text-muted'],
}

interface Line {
  verdict: FigureDifference['verdict']
  subject: string
  figures: string
  change?: string
  remark?: string
}

/** The answer to "did my fix work?", and the changes that it rests on. */
const { comparison } = defineProps<{ comparison: Comparison }>()
const { t } = useI18n()

/** The stage that accounts for most of a change in latency. */
function causeOf({ stages }: TypeComparison, { verdict }: FigureDifference): string | undefined {
  const size = (stage: (typeof TIMED_STAGES)[number]): number => Math.abs(changeOf(stages[stage]) ?? 0)
  const largest = TIMED_STAGES.reduce((a, b) => (size(b) > size(a) ? b : a))
  return stages[largest].verdict === verdict
    ? t('compare.mostlyIn', { stage: nameOf('stage', largest) })
    : undefined
}

function linesOf(row: TypeComparison): Line[] {
  return OUTCOMES.filter((outcome) => isMarked(row.outcomes[outcome])).map((outcome) => {
    const [difference, unit] = [row.outcomes[outcome], UNITS[outcome]]
    return {
      verdict: difference.verdict,
      subject: `${row.type ?? t('compare.allTypes')} · ${t(`compare.outcome.${outcome}`)}`,
      figures: `${formatFigure(difference.before, unit)} → ${formatFigure(difference.after, unit)}`,
      change: formatChange(difference, unit),
      remark: unit === 'duration' ? causeOf(row, difference) : undefined,
    }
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
    ...of('better').slice(0, MOST_OF_A_VERDICT),
    ...of('worse').slice(0, MOST_OF_A_VERDICT),
    ...of('noise'),
  ]
  return { shown, more: all.length - shown.length }
})
</script>

<template>
  <section class="verdict" role="status">
    <p class="answer">
      <AppIcon
        :name="LOOKS[comparison.verdict][0]"
        :size="22"
        :style="{ color: `var(--${LOOKS[comparison.verdict][1]})` }"
      />
      {{ t(`compare.verdict.${comparison.verdict}`) }}
    </p>
    <p v-if="comparison.verdict === 'same'" class="muted">{{ t('compare.sameHint') }}</p>
    <p v-else-if="comparison.verdict === 'tooFew'" class="muted">
      {{ t('compare.tooFewHint', { count: comparison.fewestValues }) }}
    </p>
    <ul v-if="lines.shown.length > 0">
      <li v-for="(line, index) in lines.shown" :key="index" class="row">
        <span class="subject">{{ line.subject }}</span>
        <strong class="num">{{ line.figures }}</strong>
        <ChangeMark v-if="line.change" :better="line.verdict === 'better'">{{ line.change }}</ChangeMark>
        <ChangeMark v-else-if="line.verdict !== 'noise'" :better="line.verdict === 'better'" />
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
