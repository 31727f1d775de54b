<script setup lang="ts">
import type { ECElementEvent, EChartsOption } from 'echarts'
import type { CallbackDataParams } from 'echarts/types/dist/shared'
import { computed, ref, useTemplateRef } from 'vue'
import VChart from 'vue-echarts'
import { useI18n } from 'vue-i18n'
import { usePalette } from '../../ui/theme'
import AppButton from './AppButton.vue'
import './chart-modules'
import { chartTheme, tooltipElement } from './chart-theme'
import DataTable from './DataTable.vue'
import LinkButton from './LinkButton.vue'
import type { ChartTable, ChartTooltip, Column } from './types'

const {
  option,
  tooltip,
  table,
  zoom,
  height = 220,
} = defineProps<{
  label: string
  option: EChartsOption
  /** For the point under the pointer; with `option.tooltip.trigger: 'axis'`, the first series' point. */
  tooltip: (point: CallbackDataParams) => ChartTooltip
  /** Called only when the user asks for the table. */
  table: () => ChartTable
  /** Ctrl + wheel zooms the x axis, and the zoomed span holds while data arrives. */
  zoom?: boolean
  height?: number
}>()
const emit = defineEmits<{ pick: [point: ECElementEvent] }>()
const { t } = useI18n()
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

const fullOption = computed<EChartsOption>(() => ({
  animation: false,
  grid: { top: 8, right: 8, bottom: 0, left: 0, outerBoundsMode: 'same', outerBoundsContain: 'all' },
  ...option,
  tooltip: {
    confine: true,
    transitionDuration: 0,
    ...option.tooltip,
    formatter: (point) => tooltipElement(tooltip(Array.isArray(point) ? point[0] : point)),
  },
  ...(zoom && {
    dataZoom: [{ type: 'inside', filterMode: 'weakFilter', ...(zoomed.value ?? { start: 0, end: 100 }) }],
  }),
}))

/** ECharts takes every wheel event that reaches it, which would trap the page's scroll. */
function keepPageScroll(event: WheelEvent): void {
  if (!event.ctrlKey && !event.metaKey) event.stopPropagation()
}

type TableRow = ChartTable['rows'][number]
const asTable = ref(false)
const content = computed(() => (asTable.value ? table() : undefined))
const columns = computed<Column<TableRow>[]>(
  () =>
    content.value?.head.map((label, index) => ({
      key: index === 0 ? 'name' : String(index),
      label,
      numeric: index > 0,
      text: (row) => row.cells[index],
    })) ?? [],
)
</script>

<template>
  <div class="chart">
    <DataTable
      v-if="content"
      :style="{ height: `${height}px` }"
      :label="label"
      :columns="columns"
      :rows="content.rows"
      :row-key="(row) => row.cells.join()"
    >
      <template #name="{ row }">
        <LinkButton v-if="row.open" @click="row.open()">
          {{ row.cells[0] }}
        </LinkButton>
        <template v-else>{{ row.cells[0] }}</template>
      </template>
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
        @click="emit('pick', $event)"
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
.chart-tip-row {
  display: flex;
  align-items: center;
  gap: 6px;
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
