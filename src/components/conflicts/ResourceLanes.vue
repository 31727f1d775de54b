<script setup lang="ts">
import { useCurrentElement, useElementHover } from '@vueuse/core'
import type { CustomSeriesRenderItem, EChartsOption } from 'echarts'
import { computed, onScopeDispose, shallowRef, watch } from 'vue'
import type { ResourceLanes } from '../../analysis/conflicts/resource-lanes'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, shownName } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { stageColor, usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import { bandAxes, bandRect } from '../kit/bands'

const ROW_PX = 22
const LEAST_LABEL_PX = 44

const { answer, selected } = defineProps<{ answer: ResourceLanes; selected?: string }>()
const emit = defineEmits<{ open: [instructionId: string]; hold: [held: boolean] }>()
const palette = usePalette()

const zoomed = shallowRef<{ startValue: number; endValue: number }>()
const hovered = useElementHover(useCurrentElement<HTMLElement>())
watch(
  () => hovered.value || zoomed.value !== undefined,
  (held) => emit('hold', held),
)
onScopeDispose(() => emit('hold', false))
watch(
  () => answer.focus.id,
  () => (zoomed.value = undefined),
)

const layout = computed(() => {
  const labels: string[] = []
  const laneStarts: number[] = []
  const bars = answer.lanes.flatMap(({ resource, tracks, bars }) => {
    const first = labels.length
    laneStarts.push(first)
    labels.push(shownName(resource), ...new Array<string>(tracks - 1).fill(''))
    return bars.map((bar) => ({ ...bar, resource, row: first + bar.track }))
  })
  return { labels, laneStarts, bars }
})

const option = computed<EChartsOption>(() => {
  const { token, stage } = palette.value
  const { labels, laneStarts, bars } = layout.value
  const { window } = answer
  const outlined = selected ?? answer.focus.id

  const renderBar: CustomSeriesRenderItem = ({ dataIndex }, api) => {
    const { id, type, wait, hold } = bars[dataIndex]
    const rect = ({ start, end }: TimeRange): ReturnType<typeof bandRect> =>
      bandRect(api, start, end, ROW_PX - 5, 1)
    const whole = rect({ start: Number(api.value(0)), end: Number(api.value(1)) })
    const part = (range: TimeRange | null, fill: string, opacity: number) =>
      ({ type: 'rect', ignore: !range, shape: rect(range ?? window), style: { fill, opacity } }) as const
    const stroke = id === outlined ? token('text') : 'transparent'
    const text = { text: type, x: whole.x + 5, y: whole.y + whole.height / 2, width: whole.width - 8 }
    return {
      type: 'group',
      children: [
        part(wait, stage('SCH'), 0.5),
        part(hold, stage('EX'), 0.6),
        { type: 'rect', shape: whole, style: { fill: 'transparent', stroke } },
        {
          type: 'text',
          ignore: whole.width < LEAST_LABEL_PX,
          style: {
            ...text,
            verticalAlign: 'middle',
            overflow: 'truncate',
            fill: token('text'),
            font: `11px ${token('font')}`,
          },
        },
      ],
    }
  }
  const renderDivider: CustomSeriesRenderItem = (_, api) => ({
    type: 'rect',
    shape: {
      x: 0,
      y: api.coord([window.start, api.value(2)])[1] - ROW_PX / 2,
      width: api.getWidth(),
      height: 1,
    },
    style: { fill: token('border') },
  })
  const encode = { x: [0, 1], y: 2 }
  return {
    ...bandAxes(window, labels),
    series: [
      {
        ...{ type: 'custom', clip: true, encode, renderItem: renderBar },
        data: bars.map(({ wait, hold, row }) => [(wait ?? hold)?.start, (hold ?? wait)?.end, row]),
      },
      {
        ...{ type: 'custom', silent: true, clip: false, encode, renderItem: renderDivider },
        data: laneStarts.map((row) => [window.start, window.end, row]),
      },
    ],
  }
})

const lengthOf = (range: TimeRange | null): string => (range ? formatDuration(range.end - range.start) : '–')

const legend = computed(() => [
  { label: t('conflicts.waiting'), color: stageColor('SCH') },
  { label: t('conflicts.holding'), color: stageColor('EX') },
])
const points = computed(() =>
  layout.value.bars.map(({ id, type, resource, wait, hold }) => ({
    title: type || id,
    rows: [
      { label: t('common.resource'), value: shownName(resource) },
      { ...legend.value[0], value: lengthOf(wait) },
      { ...legend.value[1], value: lengthOf(hold) },
    ],
    open: () => emit('open', id),
  })),
)
</script>

<template>
  <BaseChart
    v-model:zoomed="zoomed"
    :label="t('conflicts.lanes')"
    :option="option"
    :heading="t('common.instruction')"
    :points="points"
    :height="layout.labels.length * ROW_PX + 24"
    zoom
  >
    <div class="row muted small">
      <ColorLegend :others="legend" />
      <span v-if="answer.omitted > 0">· {{ counted('conflicts.omitted', answer.omitted) }}</span>
    </div></BaseChart
  >
</template>
