<script setup lang="ts">
import type { CustomSeriesRenderItem, EChartsOption } from 'echarts'
import { computed } from 'vue'
import type { TimeBuckets } from '../../analysis/shared/time-buckets'
import type { TimeRange } from '../../recording/scope'
import { byName, formatCount, shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import { useSteadyUnderPointer } from '../../ui/steady'
import { usePalette } from '../../ui/theme'
import { bucketRange, formatRange, formatStep } from '../../ui/time-axis'
import BaseChart from './BaseChart.vue'
import { bandAxes, bandRect } from './bands'

const ROW_PX = 20

/** Counts over time, a row for each name. `heading` says what the names are, and `counted` what is counted. */
const props = defineProps<{
  label: string
  heading: string
  counted: string
  buckets: TimeBuckets
  rows: readonly { name: string; counts: number[] }[]
}>()
const emit = defineEmits<{ pick: [name: string, during: TimeRange] }>()
const palette = usePalette()
const shown = useSteadyUnderPointer(() => ({ ...props.buckets, rows: props.rows }))

const lanes = computed(() => [...shown.value.rows].sort((a, b) => byName(a.name, b.name)))
const cells = computed(() =>
  lanes.value.flatMap(({ name, counts }, row) =>
    counts.flatMap((count, bucket) =>
      count > 0 ? { name, row, count, began: bucketRange(shown.value, bucket) } : [],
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
    lanes.value.map(({ name }) => shownName(name)),
    palette.value.token('border'),
  ),
  visualMap: {
    show: false,
    dimension: 3,
    // The scale starts below 0, so that a count of one is not as pale as none.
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

const points = computed(() =>
  cells.value.map(({ name, began, count }) => ({
    title: shownName(name),
    rows: [
      { label: t('common.time'), value: formatRange(began) },
      { label: props.counted, value: formatCount(count) },
    ],
    open: () => emit('pick', name, began),
  })),
)
</script>

<template>
  <BaseChart
    :label="label"
    :option="option"
    :heading="heading"
    :points="points"
    :height="lanes.length * ROW_PX + 24"
    zoom
  >
    <span class="row muted small">
      0<span class="scale" />{{
        t('common.perStep', { count: formatCount(most), step: formatStep(shown.step) })
      }}
    </span>
  </BaseChart>
</template>

<style scoped>
.scale {
  width: 64px;
  height: 8px;
  border-radius: 2px;
  background: linear-gradient(to right, var(--heat-low), var(--heat-high));
}
</style>
