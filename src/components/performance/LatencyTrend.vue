<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { PerformanceReport } from '../../analysis/performance/performance-report'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, formatTime } from '../../ui/format'
import { usePalette } from '../../ui/theme'
import { bucketRange } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { bucketLabel } from './axes'
import { MEASURED, startedInBucket } from './queries'
import SeriesLegend from './SeriesLegend.vue'

const props = defineProps<Pick<PerformanceReport, 'buckets' | 'trend'>>()
const emit = defineEmits<{ query: [text: string] }>()
const { t } = useI18n()
const palette = usePalette()

const points = computed(() =>
  props.trend.flatMap((point, index) =>
    point
      ? { ...point, label: bucketLabel(props.buckets, index), range: bucketRange(props.buckets, index) }
      : [],
  ),
)
const series = computed(() => [
  { label: 'p50' as const, color: palette.value.token('text-muted') },
  { label: 'p95' as const, color: palette.value.token('accent') },
])
const option = computed<EChartsOption>(() => ({
  xAxis: {
    type: 'time',
    splitNumber: 4,
    axisLabel: { formatter: (time: number) => formatTime(time, time % 1000 === 0 ? 's' : 'ms') },
  },
  yAxis: { type: 'value', splitNumber: 4, axisLabel: { formatter: formatDuration } },
  tooltip: { trigger: 'axis' },
  series: series.value.map(({ label, color }) => ({
    type: 'line',
    color,
    symbol: 'circle',
    symbolSize: 4,
    lineStyle: { width: 1.5, type: label === 'p50' ? 'dashed' : 'solid' },
    data: points.value.map((point) => [point.range.start, point[label]]),
  })),
}))

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const point = points.value[dataIndex]
  const rows = series.value.map(({ label, color }) => ({ label, color, value: formatDuration(point[label]) }))
  return { title: point.label, rows }
}

const pick = (range: TimeRange): void => emit('query', `${MEASURED} ${startedInBucket(range)}`)
const table = (): ChartTable => ({
  head: [t('common.time'), 'p50', 'p95'],
  rows: points.value.map(({ label, p50, p95, range }) => ({
    cells: [label, formatDuration(p50), formatDuration(p95)],
    open: () => pick(range),
  })),
})
</script>

<template>
  <BaseChart
    :label="t('performance.trend')"
    :option="option"
    :tooltip="tooltip"
    :table="table"
    zoom
    @pick="pick(points[$event.dataIndex].range)"
  >
    <SeriesLegend :series="series" />
  </BaseChart>
</template>
