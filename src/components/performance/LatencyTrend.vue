<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import type { PerformanceReport } from '../../analysis/performance/performance-report'
import { formatCount, formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import { usePalette } from '../../ui/theme'
import { bucketRange } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import { MEASURED, startedInBucket } from './queries'

const props = defineProps<Pick<PerformanceReport, 'buckets' | 'trend'>>()
const emit = defineEmits<{ query: [text: string] }>()
const palette = usePalette()

const filled = computed(() =>
  props.trend.flatMap((figures, index) =>
    figures ? { ...figures, range: bucketRange(props.buckets, index) } : [],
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
    data: filled.value.map((point) => [point.range.start, point[label]]),
  })),
}))

const points = computed(() =>
  filled.value.map((bucket) => ({
    title: formatTime(bucket.range.start, props.buckets.step < 1000 ? 'ms' : 's'),
    rows: [
      ...series.value.map((one) => ({ ...one, value: formatDuration(bucket[one.label]) })),
      { label: t('common.count'), value: formatCount(bucket.count) },
    ],
    open: () => emit('query', `${MEASURED} ${startedInBucket(bucket.range)}`),
  })),
)
</script>

<template>
  <BaseChart
    :label="t('performance.trend')"
    :option="option"
    :heading="t('common.time')"
    :points="points"
    zoom
  >
    <ColorLegend :others="series" />
  </BaseChart>
</template>
