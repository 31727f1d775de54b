<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { LatencyBin } from '../../analysis/performance/performance-report'
import { formatCompact, formatCount, formatDuration, nameOf } from '../../ui/format'
import { usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import SeriesLegend from './SeriesLegend.vue'

const props = defineProps<{ bins: LatencyBin[] }>()
const emit = defineEmits<{ query: [text: string] }>()
const { t } = useI18n()
const palette = usePalette()

const series = computed(() =>
  (['committed', 'failed'] as const).map((status) => ({
    status,
    label: nameOf('status', status),
    color: palette.value.token(status === 'failed' ? 'danger' : 'accent'),
  })),
)
function edgeLabel(index: number): string {
  const edge = props.bins.at(index)?.from ?? props.bins[index - 1].to
  return edge === null ? '' : formatDuration(edge)
}

const option = computed<EChartsOption>(() => ({
  // Bars stand between whole numbers, so that the labels are the edges of the bins.
  xAxis: {
    type: 'value',
    min: 0,
    max: props.bins.length,
    interval: Math.ceil(props.bins.length / 8),
    containShape: false,
    splitLine: { show: false },
    axisLabel: { formatter: edgeLabel },
  },
  yAxis: { type: 'value', minInterval: 1, splitNumber: 4, axisLabel: { formatter: formatCompact } },
  tooltip: { trigger: 'axis', axisPointer: { type: 'none', axis: 'x' } },
  series: series.value.map(({ status, color }) => ({
    type: 'bar',
    stack: 'outcomes',
    barCategoryGap: '12%',
    // The tail is what matters, and is too rare to see at its true height.
    barMinHeight: 2,
    color,
    data: props.bins.map((bin, index) => [index + 0.5, bin[status] || '-']),
  })),
}))

const labelOf = ({ from, to }: LatencyBin): string =>
  to === null ? `≥ ${formatDuration(from)}` : `${formatDuration(from)} – ${formatDuration(to)}`

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const bin = props.bins[dataIndex]
  const rows = series.value.map(({ status, label, color }) => ({
    label,
    color,
    value: formatCount(bin[status]),
  }))
  return { title: labelOf(bin), rows }
}

function pick({ from, to }: LatencyBin): void {
  emit('query', `status:committed,failed duration>=${from}ms${to === null ? '' : ` duration<${to}ms`}`)
}

const table = (): ChartTable => ({
  head: [t('common.duration'), ...series.value.map(({ label }) => label)],
  rows: props.bins.map((bin) => ({
    cells: [labelOf(bin), formatCount(bin.committed), formatCount(bin.failed)],
    open: () => pick(bin),
  })),
})
</script>

<template>
  <BaseChart
    :label="t('performance.histogram')"
    :option="option"
    :tooltip="tooltip"
    :table="table"
    @pick="pick(bins[$event.dataIndex])"
  >
    <SeriesLegend :series="series" />
  </BaseChart>
</template>
