<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { PerformanceReport } from '../../analysis/performance/performance-report'
import { formatCount } from '../../ui/format'
import { term } from '../../ui/locations'
import { usePalette } from '../../ui/theme'
import { bucketRange } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { bucketLabel, typeAxis } from './axes'
import { startedInBucket } from './queries'

const props = defineProps<Pick<PerformanceReport, 'buckets' | 'density'>>()
const emit = defineEmits<{ query: [text: string] }>()
const { t } = useI18n()
const palette = usePalette()

const lanes = computed(() => [...props.density].sort((a, b) => a.type.localeCompare(b.type)))
const cells = computed(() =>
  lanes.value.flatMap(({ type, counts }, lane) =>
    counts.flatMap((count, bucket) => (count > 0 ? { type, lane, bucket, count } : [])),
  ),
)
type Cell = (typeof cells.value)[number]
const most = computed(() => Math.max(1, ...cells.value.map(({ count }) => count)))

const option = computed<EChartsOption>(() => {
  const { token } = palette.value
  const times = Array.from({ length: props.buckets.count }, (_, index) => bucketLabel(props.buckets, index))
  return {
    xAxis: { type: 'category', data: times, axisLabel: { interval: Math.floor(times.length / 4) } },
    yAxis: typeAxis(lanes.value.map(({ type }) => type)),
    visualMap: {
      show: false,
      min: 0,
      max: most.value,
      inRange: { color: [token('heat-low'), token('heat-high')] },
    },
    series: {
      type: 'heatmap',
      progressive: 0,
      itemStyle: { borderColor: token('surface'), borderWidth: 1 },
      data: cells.value.map(({ bucket, lane, count }) => [bucket, lane, count]),
    },
  }
})

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const { type, bucket, count } = cells.value[dataIndex]
  return { title: type, rows: [{ label: bucketLabel(props.buckets, bucket), value: formatCount(count) }] }
}

const pick = ({ type, bucket }: Cell): void =>
  emit('query', `${term('type', type)} ${startedInBucket(bucketRange(props.buckets, bucket))}`)
const table = (): ChartTable => ({
  head: [t('common.type'), t('common.time'), t('common.count')],
  rows: cells.value.map((cell) => ({
    cells: [cell.type, bucketLabel(props.buckets, cell.bucket), formatCount(cell.count)],
    open: () => pick(cell),
  })),
})
</script>

<template>
  <BaseChart
    :label="t('performance.density')"
    :option="option"
    :tooltip="tooltip"
    :table="table"
    @pick="pick(cells[$event.dataIndex])"
  >
    <span class="row muted small num">0 <span class="scale" /> {{ formatCount(most) }}</span>
  </BaseChart>
</template>

<style scoped>
.scale {
  width: 72px;
  height: 8px;
  border-radius: 2px;
  background: linear-gradient(to right, var(--heat-low), var(--heat-high));
}
</style>
