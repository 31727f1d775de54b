<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { TimeRange } from '../../logging/recording/scope'
import { formatCount, formatDuration } from '../../ui/format'
import { lengthOf } from '../../ui/time-window'
import type { Geometry } from './geometry'

/** A mark this near the right edge has its label on its left. */
const LABEL_PX = 150

/** Reloads, navigations, gaps, the range being selected and the playhead: what moves without the canvas being drawn again. */
defineProps<{ geometry: Geometry; selection?: TimeRange; playhead?: number }>()
const { t } = useI18n()
</script>

<template>
  <div class="overlay">
    <div
      v-for="(mark, index) in geometry.page.marks"
      :key="index"
      class="mark"
      :class="[mark.kind, { late: geometry.x(mark.time) > geometry.width - LABEL_PX }]"
      :style="geometry.at(mark.time)"
    >
      <span>{{
        mark.kind === 'gap'
          ? t(`timeline.mark.${mark.cause}`, { count: formatCount(mark.events) }, mark.events)
          : t('timeline.mark.reload')
      }}</span>
    </div>
    <div
      v-for="root in geometry.page.navigations"
      :key="root.id"
      class="mark navigation"
      :class="{ late: geometry.x(root.start) > geometry.width - LABEL_PX }"
      :style="geometry.at(root.start)"
    >
      <span class="truncate">→ {{ root.target }}</span>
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
  inset: calc(-1 * var(--ruler)) 0 0;
  overflow: clip;
}
.overlay > div {
  position: absolute;
  inset-block: var(--ruler) 0;
}
.overlay span {
  display: inline-block;
  padding: 1px 6px;
  white-space: nowrap;
}
.mark {
  border-left: 1px dashed;
  color: var(--text-muted);
}
.mark > span {
  background: var(--surface-sunken);
}
.late > span {
  translate: calc(-100% - 1px);
}
.navigation {
  display: flex;
  align-items: end;
  color: var(--accent);
}
.navigation > span {
  max-width: 150px;
  background: var(--accent-soft);
}
.gap {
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
.overlay > .playhead {
  top: 0;
  width: 1px;
  background: var(--text);
}
.playhead::before {
  content: '';
  position: absolute;
  top: calc(var(--ruler) - 9px);
  left: -5px;
  width: 11px;
  height: 9px;
  background: inherit;
  clip-path: polygon(0 0, 100% 0, 50% 100%);
}
</style>
