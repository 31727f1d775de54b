<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { REASON_CLASSES } from '../../model/events'
import type { RollbackCounts, RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatPercent, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { reasonColor, usePalette } from '../../ui/theme'
import { bucketRange, formatRange, timeAxis } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import type { ChartPoint } from '../kit/types'
import { rolledBack } from './queries'

const { overTime } = defineProps<{ overTime: RollbackSummary['overTime'] }>()
const emit = defineEmits<{ query: [text: string] }>()
const palette = usePalette()

const reasons = computed(() =>
  REASON_CLASSES.filter((name) =>
    overTime.buckets.some((bucket) => bucket.reasons.some(({ reason }) => reason === name)),
  ),
)

const countOf = ({ reasons }: RollbackCounts, name: string): number =>
  reasons.find(({ reason }) => reason === name)?.count ?? 0

const option = computed<EChartsOption>(() => ({
  xAxis: timeAxis(bucketRange(overTime, 0, overTime.count - 1)),
  yAxis: { type: 'value', splitNumber: 2, axisLabel: { formatter: formatPercent } },
  series: reasons.value.map((name) => ({
    id: name,
    type: 'bar',
    stack: 'rate',
    barCategoryGap: '20%',
    barMaxWidth: 32,
    color: palette.value.reason(name),
    data: overTime.buckets.map((bucket, index) => [
      overTime.start + (index + 0.5) * overTime.step,
      bucket.applied > 0 ? countOf(bucket, name) / bucket.applied : null,
    ]),
  })),
}))

function open(bucket: number, reason?: string): void {
  const { start, end } = bucketRange(overTime, bucket)
  // The first bucket also holds what began before the time range.
  emit('query', `${rolledBack({ reason })}${bucket > 0 ? ` after:${start}` : ''} -after:${end}`)
}

const pointOf = (bucket: RollbackCounts, index: number): ChartPoint => ({
  title: formatRange(bucketRange(overTime, index)),
  rows: [
    { label: t('rollbacks.rate'), value: formatPercent(bucket.rollbacks / bucket.applied) },
    { label: t('rollbacks.applied'), value: formatCount(bucket.applied) },
    ...reasons.value.map((reason) => ({
      label: nameOf('reason', reason),
      value: formatCount(countOf(bucket, reason)),
      color: reasonColor(reason),
    })),
  ],
  open: (reason) => open(index, reason),
})
const points = computed(() =>
  overTime.buckets.map((bucket, index) => (bucket.applied > 0 ? pointOf(bucket, index) : null)),
)
</script>

<template>
  <BaseChart
    :label="t('rollbacks.overTime')"
    :option="option"
    :heading="t('common.time')"
    :points="points"
    :height="168"
    zoom
  >
    <ColorLegend kind="reason" :only="reasons" />
  </BaseChart>
</template>
