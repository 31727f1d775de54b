<script setup lang="ts">
import { useElementHover } from '@vueuse/core'
import type { CustomSeriesRenderItem, EChartsOption } from 'echarts'
import { computed, useTemplateRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ConflictSummary } from '../../analysis/conflicts/conflict-summary'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { formatCount } from '../../ui/format'
import { useSteady } from '../../ui/steady'
import { usePalette } from '../../ui/theme'
import { bucketRange, formatRange, formatStep } from '../../ui/time-axis'
import BaseChart from '../kit/BaseChart.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { bandAxes, bandRect } from './bands'
import { byName, shownName } from './names'

const ROW_PX = 20

const props = defineProps<{ heatmap: ConflictSummary['heatmap'] }>()
const emit = defineEmits<{ pick: [filter: WaitFilter] }>()
const { t } = useI18n()
const palette = usePalette()
const hovered = useElementHover(useTemplateRef('root'))
const shown = useSteady(
  () => props.heatmap,
  () => hovered.value,
)

const rows = computed(() => [...shown.value.rows].sort((a, b) => byName(a.resource, b.resource)))
const cells = computed(() =>
  rows.value.flatMap(({ resource, counts }, row) =>
    counts.flatMap((count, bucket) =>
      count > 0 ? { resource, row, count, began: bucketRange(shown.value, bucket) } : [],
    ),
  ),
)
const most = computed(() => Math.max(1, ...cells.value.map(({ count }) => count)))

const renderItem: CustomSeriesRenderItem = (_, api) => ({
  type: 'rect',
  shape: bandRect(api, Number(api.value(0)), Number(api.value(1)), ROW_PX - 4, 1),
  style: { fill: api.visual('color') as string },
})

// A custom series, because ECharts' own heatmap needs categories, on which a zoom would slip as time passes.
const option = computed<EChartsOption>(() => ({
  ...bandAxes(
    bucketRange(shown.value, 0, shown.value.count - 1),
    rows.value.map(({ resource }) => shownName(resource)),
    palette.value.token('border'),
  ),
  visualMap: {
    show: false,
    dimension: 3,
    // The scale starts below 0, so that a single conflict is not as pale as none.
    min: -most.value * 0.1,
    max: most.value,
    inRange: { color: [palette.value.token('heat-low'), palette.value.token('heat-high')] },
  },
  series: {
    type: 'custom',
    clip: true,
    renderItem,
    encode: { x: [0, 1], y: 2 },
    data: cells.value.map(({ began, row, count }) => [began.start, began.end, row, count]),
  },
}))

function pick(index: number): void {
  const { resource, began } = cells.value[index]
  emit('pick', { resource, began })
}

function tooltip({ dataIndex }: { dataIndex: number }): ChartTooltip {
  const { resource, began, count } = cells.value[dataIndex]
  return {
    title: shownName(resource),
    rows: [
      { label: t('common.time'), value: formatRange(began) },
      { label: t('conflicts.conflicts'), value: formatCount(count) },
    ],
  }
}

const table = (): ChartTable => ({
  head: [t('common.resource'), t('common.time'), t('conflicts.conflicts')],
  rows: cells.value.map(({ resource, began, count }, index) => ({
    cells: [shownName(resource), formatRange(began), formatCount(count)],
    open: () => pick(index),
  })),
})
</script>

<template>
  <div ref="root">
    <BaseChart
      :label="t('conflicts.heatmap')"
      :option="option"
      :tooltip="tooltip"
      :table="table"
      :height="rows.length * ROW_PX + 24"
      zoom
      @pick="pick($event.dataIndex)"
    >
      <span class="row muted small">
        0<span class="scale" />{{
          t('conflicts.perStep', { count: formatCount(most), step: formatStep(shown.step) })
        }}
      </span>
    </BaseChart>
  </div>
</template>

<style scoped>
.scale {
  width: 64px;
  height: 8px;
  border-radius: 2px;
  background: linear-gradient(to right, var(--heat-low), var(--heat-high));
}
</style>
