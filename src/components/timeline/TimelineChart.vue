<script setup lang="ts">
import { useDevicePixelRatio, useElementSize } from '@vueuse/core'
import { computed, useTemplateRef, watch, watchPostEffect } from 'vue'
import type { RowAnchor, TimelinePage, TimelineRow } from '../../analysis/timeline/timeline'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { usePalette } from '../../ui/theme'
import { lengthOf, padded } from '../../ui/time-window'
import EmptyState from '../kit/EmptyState.vue'
import { Geometry, ROW_PX, RULER_PX } from './geometry'
import { paint } from './paint'
import PlotOverlay from './PlotOverlay.vue'
import RowLabels from './RowLabels.vue'
import RowTooltip from './RowTooltip.vue'
import { ticksOf } from './ticks'
import { type Point, useGestures } from './use-gestures'

const TOOLTIP_PX = 250
const DIGIT_PX = 7

const props = defineProps<{
  page: TimelinePage
  view: TimeRange
  scroll: number
  selected?: string
  playhead?: number
}>()
const emit = defineEmits<{
  zoom: [view: TimeRange, anchor?: RowAnchor]
  scrollTo: [row: number]
  scrub: [time: number]
  open: [id: string]
  openRoot: [id: string]
  lines: [count: number]
}>()
const palette = usePalette()
const { pixelRatio } = useDevicePixelRatio()
const scroller = useTemplateRef('scroller')
const plot = useTemplateRef('plot')
const canvas = useTemplateRef('canvas')

const { width, height } = useElementSize(plot)
const lines = computed(() => Math.max(1, Math.floor(height.value / ROW_PX)))
watch(lines, (count) => emit('lines', count))
const hiddenRows = computed(() => (props.page.fit ? 0 : Math.max(0, props.page.total - lines.value)))
const geometry = computed(() => new Geometry(props.page, props.view, props.scroll, width.value, height.value))
const ticks = computed(() => ticksOf(props.view, width.value))

function anchorAt({ x, y }: Point): RowAnchor {
  return {
    id: geometry.value.rowAt(x, y)?.id,
    time: geometry.value.time(x),
    line: Math.max(0, Math.floor(y / ROW_PX)),
  }
}
function frame(row: TimelineRow): void {
  emit('zoom', padded(row, 0.15, 0.15), { id: row.id, time: row.start, line: Math.floor(lines.value / 2) })
}
const open = ({ id, root }: TimelineRow): void => (root ? emit('openRoot', id) : emit('open', id))
function scrollTo(row: number): void {
  emit('scrollTo', Math.max(0, Math.min(hiddenRows.value, row)))
}

const { pointer, selection } = useGestures(useTemplateRef('surface'), plot, () => geometry.value, {
  move: (view, around) => emit('zoom', view, around && anchorAt(around)),
  scroll: scrollTo,
  scrub: (time) => emit('scrub', time),
  click({ x, y }) {
    const row = geometry.value.rowAt(x, y)
    if (row) open(row)
  },
})
const hovered = computed(() => pointer.value && geometry.value.rowAt(pointer.value.x, pointer.value.y))
const hoveredId = computed(() => hovered.value?.id)
function tooltipPlace({ x, y }: Point): Record<string, string> {
  const left = x + TOOLTIP_PX > width.value ? x - TOOLTIP_PX : x + 14
  return {
    left: `${left}px`,
    ...(y < height.value / 2 ? { top: `${y + 16}px` } : { bottom: `${height.value - y + 12}px` }),
  }
}

// The browser scrolls an empty spacer, which gives the rows its scrollbar, wheel and touch inertia.
function onScroll(): void {
  const pixels = scroller.value?.scrollTop ?? 0
  if (Math.abs(pixels - Math.min(props.scroll, hiddenRows.value) * ROW_PX) >= 1) scrollTo(pixels / ROW_PX)
}
watchPostEffect(() => {
  const pixels = Math.min(props.scroll, hiddenRows.value) * ROW_PX
  if (scroller.value && Math.abs(scroller.value.scrollTop - pixels) >= 1) scroller.value.scrollTop = pixels
})

watchPostEffect(() => {
  const context = canvas.value?.getContext('2d')
  if (!context) return
  const size = {
    width: Math.round(width.value * pixelRatio.value),
    height: Math.round(height.value * pixelRatio.value),
  }
  if (context.canvas.width !== size.width || context.canvas.height !== size.height)
    Object.assign(context.canvas, size)
  context.setTransform(pixelRatio.value, 0, 0, pixelRatio.value, 0, 0)
  paint(context, {
    geometry: geometry.value,
    palette: palette.value,
    ticks: ticks.value,
    emphasised: [hoveredId.value, props.selected],
    playhead: props.playhead,
  })
})
</script>

<template>
  <div ref="scroller" class="chart" :style="{ '--ruler': `${RULER_PX}px` }" @scroll.passive="onScroll">
    <div ref="surface" class="surface" :class="{ pointing: hovered }">
      <div class="corner muted num">{{ formatDuration(lengthOf(view)) }}</div>
      <div class="ruler muted num" :title="t('timeline.rulerHint')" aria-hidden="true">
        <span v-for="({ time, label }, index) in ticks" :key="index" :style="geometry.at(time)">{{
          geometry.x(time) + label.length * DIGIT_PX < width ? label : ''
        }}</span>
      </div>
      <div class="rows">
        <RowLabels
          v-if="page.total > 0"
          :geometry="geometry"
          :selected="selected"
          :hovered="hoveredId"
          @open="open"
          @frame="frame"
          @reveal="scrollTo"
        />
        <EmptyState v-else :title="t('timeline.nothingHere')" :hint="t('timeline.nothingHereHint')" />
      </div>
      <div ref="plot" class="plot">
        <canvas ref="canvas" aria-hidden="true" />
        <PlotOverlay :geometry="geometry" :selection="selection" :playhead="playhead" />
        <RowTooltip
          v-if="hovered && pointer && geometry.isOnBar(hovered, pointer.x)"
          :row="hovered"
          :time="geometry.time(pointer.x)"
          :style="tooltipPlace(pointer)"
        />
      </div>
    </div>
    <div :style="{ height: `${hiddenRows * ROW_PX}px` }" />
  </div>
</template>

<style scoped>
.chart {
  --gutter: clamp(132px, 24cqw, 288px);
  --foot: 18px;
  position: absolute;
  inset: 0;
  overflow: hidden auto;
  overflow-anchor: none;
  scrollbar-gutter: stable;
}

.surface {
  position: sticky;
  top: 0;
  height: 100%;
  overflow: clip;
  font-size: var(--text-xs);
  cursor: grab;
  touch-action: pan-y;
  user-select: none;
}
.pointing {
  cursor: pointer;
}
.corner,
.ruler {
  position: absolute;
  height: var(--ruler);
  border-bottom: 1px solid var(--border);
  background: var(--surface-sunken);
  line-height: var(--ruler);
}
.corner {
  width: var(--gutter);
  padding-right: var(--space-2);
  text-align: right;
}
.ruler {
  inset-inline: var(--gutter) 0;
  overflow: clip;
  cursor: col-resize;
  touch-action: none;
}
.ruler > span {
  position: absolute;
  height: 100%;
  padding-left: var(--space-1);
  border-left: 1px solid var(--border-strong);
}
.rows {
  position: absolute;
  inset: var(--ruler) 0 var(--foot);
  display: grid;
  font-size: var(--text-md);
}
.plot {
  position: absolute;
  inset: var(--ruler) 0 var(--foot) var(--gutter);
  box-shadow: -1px 0 var(--border);
  pointer-events: none;
}
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
}
</style>
