<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { REASON_CLASSES } from '../../model/events'
import type { RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatPercent, nameOf } from '../../ui/format'
import { reasonColor, usePalette } from '../../ui/theme'
import { bucketRange, formatRange, timeAxis } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { rolledBack } from './queries'

const { overTime } = defineProps<{ overTime: RollbackSummary['overTime'] }>()
const emit = defineEmits<{ query: [text: string] }>()
const { t } = useI18n()
const palette = usePalette()

const reasons = computed(() =>
  REASON_CLASSES.filter((name) =>
    overTime.buckets.some((bucket) => bucket.reasons.some(({ reason }) => reason === name)),
  ),
)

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
    data: overTime.buckets.map(({ applied, reasons }, index) => [
      overTime.start + (index + 0.5) * overTime.step,
      applied > 0 ? (reasons.find(({ reason }) => reason === name)?.count ?? 0) / applied : null,
    ]),
  })),
}))

function open(bucket: number, reason?: string): void {
  const { start, end } = bucketRange(overTime, bucket)
  // The first bucket also holds what began before the time range.
  emit('query', `${rolledBack({ reason })}${bucket > 0 ? ` after:${start}` : ''} -after:${end}`)
}

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const { applied, rollbacks, reasons } = overTime.buckets[dataIndex]
  return {
    title: formatRange(bucketRange(overTime, dataIndex)),
    rows: [
      { label: t('rollbacks.rate'), value: formatPercent(rollbacks / applied) },
      { label: t('rollbacks.applied'), value: formatCount(applied) },
      ...reasons.map(({ reason, count }) => ({
        label: nameOf('reason', reason),
        value: formatCount(count),
        color: reasonColor(reason),
      })),
    ],
  }
}

const table = (): ChartTable => ({
  head: [t('common.time'), t('rollbacks.applied'), t('common.rolledBack'), t('rollbacks.rate')],
  rows: overTime.buckets.flatMap(({ applied, rollbacks }, index) =>
    applied === 0
      ? []
      : {
          cells: [
            formatRange(bucketRange(overTime, index)),
            formatCount(applied),
            formatCount(rollbacks),
            formatPercent(rollbacks / applied),
          ],
          open: () => open(index),
        },
  ),
})
</script>

<template>
  <BaseChart
    :label="t('rollbacks.overTime')"
    :option="option"
    :tooltip="tooltip"
    :table="table"
    :height="168"
    zoom
    @pick="open($event.dataIndex, $event.seriesId)"
  >
    <ColorLegend kind="reason" :only="reasons" />
  </BaseChart>
</template>
