<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import type { CallbackDataParams } from 'echarts/types/dist/shared'
import { computed, ref, useTemplateRef } from 'vue'
import VChart from 'vue-echarts'
import { t } from '../../ui/i18n'
import { usePalette } from '../../ui/theme'
import AppButton from './AppButton.vue'
import './chart-modules'
import { chartTheme, tooltipElement } from './chart-theme'
import DataTable from './DataTable.vue'
import LinkButton from './LinkButton.vue'
import type { ChartPoint, Column } from './types'

const {
  option,
  heading,
  points,
  nodes = [],
  zoom,
  height = 220,
} = defineProps<{
  label: string
  option: EChartsOption
  /** What the titles of the points are, such as types or times. */
  heading: string
  /** In the order of the series' data. Of a graph, these are the links. */
  points: readonly (ChartPoint | null)[]
  nodes?: readonly ChartPoint[]
  /** Ctrl + wheel zooms the x axis, and the zoomed span holds while data arrives. */
  zoom?: boolean
  height?: number
}>()
const palette = usePalette()
const theme = computed(() => chartTheme(palette.value))
const chart = useTemplateRef('chart')

interface Zoom {
  start: number
  end: number
  startValue: number
  endValue: number
}
// The zoom is kept as axis values, since percentages would drift as the axis grows.
const zoomed = defineModel<Pick<Zoom, 'startValue' | 'endValue'>>('zoomed')
function rememberZoom(): void {
  const [{ start, end, startValue, endValue }] = chart.value?.getOption().dataZoom as Zoom[]
  zoomed.value = start <= 0 && end >= 100 ? undefined : { startValue, endValue }
}

const pointAt = ({ dataType, dataIndex }: CallbackDataParams): ChartPoint | null =>
  (dataType === 'node' ? nodes : points)[dataIndex]

const fullOption = computed<EChartsOption>(() => ({
  animation: false,
  grid: { top: 8, right: 8, bottom: 0, left: 0, outerBoundsMode: 'same', outerBoundsContain: 'all' },
  ...option,
  tooltip: {
    confine: true,
    transitionDuration: 0,
    ...option.tooltip,
    formatter: (point) => tooltipElement(pointAt(Array.isArray(point) ? point[0] : point)),
  },
  ...(zoom && {
    dataZoom: [{ type: 'inside', filterMode: 'weakFilter', ...(zoomed.value ?? { start: 0, end: 100 }) }],
  }),
}))

/** ECharts takes every wheel event that reaches it, which would trap the page's scroll. */
function keepPageScroll(event: WheelEvent): void {
  if (!event.ctrlKey && !event.metaKey) event.stopPropagation()
}

const asTable = ref(false)
const listed = computed(() => points.filter((point) => point !== null))
const columns = computed<Column<ChartPoint>[]>(() => [
  { key: 'title', label: heading },
  ...(listed.value.at(0)?.rows ?? []).map(({ label }, index) => ({
    key: String(index),
    label,
    numeric: true,
    text: ({ rows }: ChartPoint) => rows[index].value,
  })),
])
</script>

<template>
  <div class="chart">
    <DataTable
      v-if="asTable"
      :style="{ height: `${height}px` }"
      :label="label"
      :columns="columns"
      :rows="listed"
      :row-key="({ title, rows }) => [title, ...rows.map(({ value }) => value)].join()"
    >
      <template #title="{ row }"
        ><LinkButton @click="row.open()">{{ row.title }}</LinkButton></template
      >
    </DataTable>
    <div
      v-else
      role="img"
      :aria-label="label"
      :style="{ height: `${height}px` }"
      @wheel.capture.passive="keepPageScroll"
      @mousewheel.capture.passive="keepPageScroll"
    >
      <VChart
        ref="chart"
        :option="fullOption"
        :theme="theme"
        autoresize
        @click="pointAt($event)?.open($event.seriesId)"
        @datazoom="rememberZoom"
      />
    </div>
    <div class="chart-foot">
      <div class="chart-legend"><slot /></div>
      <AppButton v-if="zoomed" @click="zoomed = undefined">{{ t('common.resetZoom') }}</AppButton>
      <span v-else-if="zoom && !asTable" class="muted small chart-hint">{{ t('common.zoomHint') }}</span>
      <AppButton
        variant="ghost"
        :icon="asTable ? 'chart' : 'table'"
        :label="t(asTable ? 'common.showChart' : 'common.showTable')"
        @click="asTable = !asTable"
      />
    </div>
  </div>
</template>

<style>
.chart-foot {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  margin: var(--space-1) -6px calc(-1 * var(--space-2)) 0;
}
.chart-legend {
  flex: 1;
  min-width: 0;
}
.chart-tip {
  max-width: 280px;
  white-space: normal;
  overflow-wrap: anywhere;
}
.chart-tip-title {
  font-weight: 600;
}
.chart-tip-row > .num {
  margin-left: auto;
  padding-left: var(--space-3);
}
@media (hover: none), (max-width: 520px) {
  .chart-hint {
    display: none;
  }
}
</style>
