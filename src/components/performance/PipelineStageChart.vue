<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { TIMED_STAGES } from '../../model/events'
import type { TypePerformance } from '../../analysis/performance/performance-report'
import { formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import { stageColor, usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import { MEASURED } from './queries'

const props = defineProps<{ types: TypePerformance[] }>()
const emit = defineEmits<{ query: [text: string] }>()
const palette = usePalette()

const shown = computed(() => props.types.toSorted((a, b) => a.type.localeCompare(b.type)))
const option = computed<EChartsOption>(() => ({
  xAxis: { type: 'value', splitNumber: 4, axisLabel: { formatter: formatDuration } },
  yAxis: {
    type: 'category',
    data: shown.value.map(({ type }) => type),
    inverse: true,
    axisLine: { show: false },
    axisLabel: { width: 120, overflow: 'truncate', interval: 0 },
  },
  tooltip: { trigger: 'axis', axisPointer: { type: 'none' } },
  series: TIMED_STAGES.map((stage) => ({
    type: 'bar',
    stack: 'stages',
    barMaxWidth: 12,
    color: palette.value.stage(stage),
    data: shown.value.map(({ stages }) => stages?.[stage] ?? 0),
  })),
}))

const points = computed(() =>
  shown.value.map(({ type, stages }) => ({
    title: type,
    rows: TIMED_STAGES.map((stage) => ({
      label: nameOf('stage', stage),
      value: formatDuration(stages?.[stage]),
      color: stageColor(stage),
    })),
    open: () => emit('query', `${term('type', type)} ${MEASURED}`),
  })),
)
</script>

<template>
  <BaseChart :label="t('performance.stages')" :option="option" :heading="t('common.type')" :points="points">
    <ColorLegend kind="stage" />
  </BaseChart>
</template>
