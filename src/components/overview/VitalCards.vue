<script setup lang="ts">
import { computed } from 'vue'
import type { VitalFigures, Vitals } from '../../analysis/overview/vitals'
import { formatDuration, formatNumber, formatPercent } from '../../ui/format'
import { t } from '../../ui/i18n'
import MetricCard from '../kit/MetricCard.vue'
import { failedUnless } from '../performance/queries'

type Card = InstanceType<typeof MetricCard>['$props']

const DANGEROUS_ERROR_RATE = 0.05

const props = defineProps<{ vitals: Vitals; imported: boolean; pipeline: boolean; provoked?: boolean }>()

const cards = computed(() => {
  const { vitals } = props
  const over = t(`overview.over.${vitals.over}`, {
    length: `${formatNumber(Math.ceil((vitals.window.end - vitals.window.start) / 1000))} s`,
  })
  const card = (
    key: keyof VitalFigures,
    format: (value: number) => string,
    query: string,
    why: string,
  ): Card => {
    const value = vitals[key]
    return {
      label: t(`overview.vitals.${key}`),
      value: value === null ? '–' : format(value),
      hint: value === null ? why : over,
      history: vitals.history.map((point) => point[key]),
      query: value === null ? undefined : query,
    }
  }
  const quiet = t('overview.nothingEnded')
  const noSlots = t(props.imported ? 'common.notInFile' : 'overview.slotsUnknown')
  const danger = (vitals.errorRate ?? 0) > DANGEROUS_ERROR_RATE
  return [
    card('perSecond', formatNumber, '', quiet),
    card('latency', formatDuration, 'status:committed,failed', quiet),
    {
      ...card('errorRate', formatPercent, failedUnless(props.provoked), quiet),
      danger,
      historyMax: 2 * DANGEROUS_ERROR_RATE,
    },
    ...(props.pipeline
      ? [
          {
            ...card('utilisation', formatPercent, 'status:committed,failed stage:SCH', noSlots),
            historyMax: 1,
          },
        ]
      : []),
  ]
})
</script>

<template>
  <div class="vitals">
    <MetricCard v-for="card in cards" :key="card.label" v-bind="card" />
  </div>
</template>

<style scoped>
.vitals {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: var(--space-3);
}
@container page (max-width: 740px) {
  .vitals {
    grid-template-columns: repeat(2, minmax(0, 1fr));
    grid-auto-flow: row;
    gap: var(--space-2);
  }
  .vitals > :last-child:nth-child(odd) {
    grid-column: 1 / -1;
  }
}
</style>
