<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { TIMED_STAGES } from '../../model/events'
import type { TypePerformance } from '../../analysis/performance/performance-report'
import { formatDuration, nameOf } from '../../ui/format'
import { term } from '../../ui/locations'
import { stageColor, usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { typeAxis } from './axes'
import { MEASURED } from './queries'

const props = defineProps<{ types: TypePerformance[] }>()
const emit = defineEmits<{ query: [text: string] }>()
const { t } = useI18n()
const palette = usePalette()

const shown = computed(() => props.types.toSorted((a, b) => a.type.localeCompare(b.type)))
const option = computed<EChartsOption>(() => ({
  xAxis: { type: 'value', splitNumber: 4, axisLabel: { formatter: formatDuration } },
  yAxis: typeAxis(shown.value.map(({ type }) => type)),
  tooltip: { trigger: 'axis', axisPointer: { type: 'none' } },
  series: TIMED_STAGES.map((stage) => ({
    type: 'bar',
    stack: 'stages',
    barMaxWidth: 12,
    color: palette.value.stage(stage),
    data: shown.value.map(({ stages }) => stages?.[stage] ?? 0),
  })),
}))

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const { type, stages } = shown.value[dataIndex]
  return {
    title: type,
    rows: TIMED_STAGES.map((stage) => ({
      label: nameOf('stage', stage),
      value: formatDuration(stages?.[stage]),
      color: stageColor(stage),
    })),
  }
}

const table = (): ChartTable => ({
  head: [t('common.type'), ...TIMED_STAGES.map((stage) => nameOf('stage', stage))],
  rows: shown.value.map(({ type, stages }, index) => ({
    cells: [type, ...TIMED_STAGES.map((stage) => formatDuration(stages?.[stage]))],
    open: () => pick({ dataIndex: index }),
  })),
})

function pick({ dataIndex }: { dataIndex: number }): void {
  emit('query', `${term('type', shown.value[dataIndex].type)} ${MEASURED}`)
}
</script>

<template>
  <BaseChart :label="t('performance.stages')" :option="option" :tooltip="tooltip" :table="table" @pick="pick">
    <ColorLegend kind="stage" />
  </BaseChart>
</template>
