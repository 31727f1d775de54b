<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import type { LatencyBin } from '../../analysis/performance/performance-report'
import { formatCompact, formatCount, formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'

const props = defineProps<{ bins: LatencyBin[] }>()
const emit = defineEmits<{ query: [text: string] }>()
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

const queryOf = ({ from, to }: LatencyBin): string =>
  `status:committed,failed duration>=${from}ms${to === null ? '' : ` duration<${to}ms`}`

const points = computed(() =>
  props.bins.map((bin) => ({
    title: labelOf(bin),
    rows: series.value.map((one) => ({ ...one, value: formatCount(bin[one.status]) })),
    open: () => emit('query', queryOf(bin)),
  })),
)
</script>

<template>
  <BaseChart
    :label="t('performance.histogram')"
    :option="option"
    :heading="t('common.duration')"
    :points="points"
  >
    <ColorLegend :others="series" />
  </BaseChart>
</template>
