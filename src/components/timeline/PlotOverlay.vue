<script setup lang="ts">
import { computed } from 'vue'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { lengthOf } from '../../ui/time-window'
import type { Geometry } from './geometry'

/** A mark this near the right edge has its label on its left. */
const LABEL_PX = 150
/** With less room than this, a mark has no label. */
const LEAST_LABEL_PX = 56

const { geometry } = defineProps<{ geometry: Geometry; selection?: TimeRange; playhead?: number }>()

const marks = computed(() => {
  const all = [
    ...geometry.page.marks.map((mark) => ({
      kind: mark.kind,
      time: mark.time,
      label:
        mark.kind === 'gap' ? counted(`timeline.mark.${mark.cause}`, mark.events) : t('timeline.mark.reload'),
    })),
    ...geometry.page.navigations.map(({ start, target }) => ({
      kind: 'navigation',
      time: start,
      label: `→ ${target}`,
    })),
  ].sort((a, b) => a.time - b.time)
  const places = all.map(({ time }) => geometry.x(time))
  return all.map((mark, index) => {
    const [x, before = -Infinity, after = geometry.width] = [0, -1, 1].map((step) => places[index + step])
    const late = x > geometry.width - LABEL_PX && x - before > 2 * LABEL_PX
    const room = late ? LABEL_PX : after - x - 2
    // A gap always gets room for its label, so that a loss is never hidden.
    return { ...mark, late, room: mark.kind === 'gap' ? 2 * LABEL_PX : room }
  })
})
</script>

<template>
  <div class="overlay">
    <div
      v-for="({ kind, time, label, late, room }, index) in marks"
      :key="index"
      class="mark"
      :class="[kind, { late }]"
      :style="geometry.at(time)"
    >
      <span v-if="room >= LEAST_LABEL_PX" class="truncate" :style="{ maxWidth: `${room}px` }">{{
        label
      }}</span>
    </div>
    <div
      v-if="selection"
      class="selection"
      :style="{
        ...geometry.at(selection.start),
        width: `${geometry.x(selection.end) - geometry.x(selection.start)}px`,
      }"
    >
      <span class="num">{{ formatDuration(lengthOf(selection)) }}</span>
    </div>
    <div v-if="playhead !== undefined" class="playhead" :style="geometry.at(playhead)" />
  </div>
</template>

<style scoped>
.overlay {
  position: absolute;
  inset: calc(-1 * var(--ruler)) 0 calc(-1 * var(--foot));
  overflow: clip;
}
.overlay > div {
  position: absolute;
  inset-block: var(--ruler) var(--foot);
}
.overlay span {
  display: inline-block;
  padding: 1px 6px;
  white-space: nowrap;
}
/* The labels have a lane under the rows, so that they cover none. */
.overlay > .mark {
  bottom: 0;
  display: flex;
  align-items: end;
  padding-left: 1px;
  color: var(--text-muted);
}
.mark > span {
  background: var(--surface-sunken);
}
.late > span {
  translate: calc(-100% - 1px);
}
.navigation {
  background: linear-gradient(var(--accent) 0 0) 0 100% / 1px var(--foot) no-repeat;
  color: var(--accent);
}
.navigation > span {
  background: var(--accent-soft);
}
.gap {
  z-index: 1;
  color: var(--warning);
}
.gap > span {
  background: var(--warning-soft);
}
.selection {
  border-inline: 1px solid var(--accent);
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  text-align: center;
}
.selection > span {
  background: var(--accent);
  color: var(--on-accent);
}
/* This is only its handle. The canvas draws its line. */
.overlay > .playhead {
  top: 0;
}
.playhead::before {
  content: '';
  position: absolute;
  top: calc(var(--ruler) - 9px);
  left: -5px;
  width: 11px;
  height: 9px;
  background: var(--text);
  clip-path: polygon(0 0, 100% 0, 50% 100%);
}
</style>
