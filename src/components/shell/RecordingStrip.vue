<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import type { Activity } from '../../analysis/overview/activity'
import type { Mark } from '../../recording/recording-data'
import type { TimeRange } from '../../recording/scope'
import { formatCount, formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import { useSteady } from '../../ui/steady'
import AppButton from '../kit/AppButton.vue'
import { useRangeDrag } from './use-range-drag'

const EDGES = ['start', 'end'] as const

const props = defineProps<{ activity: Activity; range: TimeRange | undefined }>()
/** `nudge` is a small step by key, which is not worth an entry in the history. */
const emit = defineEmits<{ select: [range: TimeRange | undefined]; nudge: [range: TimeRange] }>()

const { draft, begin, step } = useRangeDrag({
  track: useTemplateRef('track'),
  axis: () => axis.value,
  range: () => props.range,
  onSelect: (range) => emit('select', range),
  onNudge: (range) => emit('nudge', range),
})
const shown = useSteady(
  () => props.activity,
  (): boolean => draft.value !== undefined,
)
const axis = computed<TimeRange>(() => {
  const { start, step: length, count } = shown.value.buckets
  return { start, end: start + length * count }
})
const selection = computed(() => draft.value ?? props.range)
const span = computed(() => selection.value ?? shown.value.extent)
const handles = computed(() => selection.value ?? axis.value)

function percentAt(time: number): number {
  const { start, end } = axis.value
  return Math.min(100, Math.max(0, ((time - start) / (end - start)) * 100))
}

function bars(counts: number[]): string {
  const most = Math.max(1, ...shown.value.started)
  // The square root keeps quiet stretches visible beside a burst.
  const bar = (count: number, x: number): string => `M${x} 1v${-Math.sqrt(count / most).toFixed(3)}h.8V1z`
  return counts.map((count, x) => (count > 0 ? bar(count, x) : '')).join('')
}

function describe(mark: Mark): string {
  const time = formatTime(mark.time)
  return mark.kind === 'reload'
    ? t('shell.strip.reload', { time })
    : t(`shell.strip.${mark.cause}`, { time, count: formatCount(mark.events) })
}
</script>

<template>
  <div class="strip" role="group" :aria-label="t('shell.strip.label')">
    <div ref="track" class="track" :title="t('shell.strip.hint')" @pointerdown="begin($event, 'new')">
      <svg :viewBox="`0 0 ${shown.buckets.count} 1`" preserveAspectRatio="none" aria-hidden="true">
        <path class="started" :d="bars(shown.started)" />
        <path
          class="failed"
          :d="bars(shown.failed.map((count, x) => count && count ** 2 / shown.started[x]))"
        />
      </svg>
      <span
        v-for="(mark, index) in shown.marks"
        :key="index"
        class="mark"
        :class="mark.kind"
        role="img"
        :aria-label="describe(mark)"
        :title="describe(mark)"
        :style="{ left: `${percentAt(mark.time)}%` }"
      />
      <div
        v-if="selection"
        class="selection"
        :style="{ left: `${percentAt(selection.start)}%`, right: `${100 - percentAt(selection.end)}%` }"
        @pointerdown.stop="begin($event, 'both')"
      />
      <div
        v-for="edge in EDGES"
        :key="edge"
        class="handle"
        :class="{ resting: !selection }"
        role="slider"
        tabindex="0"
        :aria-label="t(`shell.strip.${edge}`)"
        :aria-valuenow="Math.round(percentAt(handles[edge]))"
        :aria-valuetext="formatTime(handles[edge], 'ms')"
        :style="{ left: `${percentAt(handles[edge])}%` }"
        @pointerdown.stop="begin($event, edge)"
        @keydown="step($event, edge)"
      />
    </div>
    <div class="readout">
      <span class="num small">
        <span class="muted times">{{ formatTime(span.start) }} – {{ formatTime(span.end) }}</span>
        <span :class="{ chosen: selection }">{{ formatDuration(span.end - span.start) }}</span>
      </span>
      <AppButton
        v-if="range"
        variant="ghost"
        icon="close"
        :label="t('shell.strip.clear')"
        @click="emit('select', undefined)"
      />
    </div>
  </div>
</template>

<style scoped>
.strip {
  display: flex;
  align-items: center;
  gap: var(--space-3);
  height: 100%;
}
.track {
  position: relative;
  flex: 1;
  min-width: 0;
  height: 30px;
  border-radius: 4px;
  background: var(--bg);
  cursor: crosshair;
  touch-action: none;
  user-select: none;
}
svg {
  position: absolute;
  bottom: 0;
  width: 100%;
  height: 26px;
}
.started {
  fill: var(--text-muted);
  opacity: 0.4;
}
.failed {
  fill: var(--danger);
  opacity: 0.75;
}
.mark {
  position: absolute;
  inset-block: 0;
  width: 7px;
  border-left: 1px dashed var(--text-muted);
  cursor: help;
}
.gap {
  border-left: 3px solid var(--warning);
}
.selection {
  position: absolute;
  inset-block: 0;
  border-block: 1px solid var(--accent);
  background: color-mix(in srgb, var(--accent) 16%, transparent);
  cursor: grab;
}
.handle {
  position: absolute;
  inset-block: 0;
  width: 12px;
  margin-left: -6px;
  padding: 0 4px;
  border-radius: 5px;
  background: var(--accent) content-box;
  cursor: ew-resize;
}
.resting:not(:focus-visible, :hover) {
  opacity: 0;
}
.readout {
  display: flex;
  align-items: center;
  justify-content: space-between;
  width: 224px;
}
.times {
  margin-right: var(--space-2);
}
.chosen {
  color: var(--accent);
  font-weight: 600;
}
@media (max-width: 640px) {
  .readout {
    width: auto;
    min-width: 56px;
  }
  .times {
    display: none;
  }
}
</style>
