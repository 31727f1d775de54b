<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import type { TimelineRow } from '../../analysis/timeline/timeline'
import { formatDuration, formatTime, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stagesOfBar } from '../../phrasing/bars'
import { rootName } from '../../phrasing/roots'
import RootIcon from '../story/RootIcon.vue'
import RootName from '../kit/RootName.vue'
import StatusIcon from '../kit/StatusIcon.vue'
import { type Geometry, ROW_PX } from './geometry'

/** The names beside the canvas, which are also its rows for the keyboard and for screen readers. */
const { geometry, selected } = defineProps<{ geometry: Geometry; selected?: string; hovered?: string }>()
const emit = defineEmits<{ open: [row: TimelineRow]; frame: [row: TimelineRow]; reveal: [scroll: number] }>()
const prefix = `${useId()}-row-`

const lines = computed(() => geometry.labelled())
const activeIndex = ref(-1)
const active = computed(() => lines.value.find(({ row }) => row.index === activeIndex.value)?.row)
watch(
  () => lines.value.find(({ row }) => row.id === selected)?.row.index,
  (index) => (activeIndex.value = index ?? activeIndex.value),
  { immediate: true },
)

const labelOf = ({ root, name }: TimelineRow): string => (root ? rootName(root) : name)

function describe(row: TimelineRow): string {
  const stages = stagesOfBar(row).filter(({ start, end }) => end > start)
  return [
    labelOf(row),
    ...(row.root ? [] : [nameOf('status', row.status)]),
    ...(row.rolledBackAt === null ? [] : [t('common.rolledBack')]),
    formatTime(row.start, 'ms'),
    formatDuration(row.end - row.start),
    ...stages.map(({ stage, start, end }) => `${nameOf('stage', stage)} ${formatDuration(end - start)}`),
    ...row.blockers.map(({ id, type }) => t('timeline.blockedBy', { blockers: type || id })),
  ].join(', ')
}

function moveBy(rows: number): void {
  const { page, scroll, height } = geometry
  const clamp = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value))
  if (page.fit) {
    const place = lines.value.findIndex(({ row }) => row === active.value)
    activeIndex.value = lines.value[clamp(place + rows, lines.value.length)].row.index
    return
  }
  const lost = !active.value && Math.abs(rows) === 1
  const index = (activeIndex.value = clamp(lost ? Math.ceil(scroll) : activeIndex.value + rows, page.total))
  emit('reveal', Math.max(index + 1 - Math.floor(height / ROW_PX), Math.min(scroll, index)))
}

function onKey(event: KeyboardEvent): void {
  const screenful = Math.floor(geometry.height / ROW_PX)
  const moves = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -screenful,
    PageDown: screenful,
    Home: -Infinity,
    End: Infinity,
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return
  if (event.key in moves) moveBy(moves[event.key as keyof typeof moves])
  else if (event.key === 'Enter' && active.value) emit('open', active.value)
  else if (event.key === 'f' && active.value) emit('frame', active.value)
  else return
  event.preventDefault()
}
</script>

<template>
  <div
    class="labels"
    :class="{ squeezed: geometry.page.fit }"
    role="listbox"
    tabindex="0"
    :aria-label="t('timeline.rowsLabel')"
    :aria-activedescendant="active && prefix + active.index"
    @keydown="onKey"
  >
    <div
      v-for="{ row, y } in lines"
      :id="prefix + row.index"
      :key="row.id"
      class="option small"
      :class="{ active: row === active, hovered: row.id === hovered, heading: row.root }"
      role="option"
      :aria-selected="row.id === selected"
      :aria-label="describe(row)"
      :aria-posinset="row.index + 1"
      :aria-setsize="geometry.page.total"
      :style="{ top: `${Math.round(y)}px`, height: `${ROW_PX}px` }"
    >
      <span class="inline name" :style="{ '--depth': row.depth }">
        <RootIcon v-if="row.root" :kind="row.root.kind" />
        <StatusIcon v-else :status="row.status" :rolled-back="row.rolledBackAt !== null" />
        <span class="truncate"
          ><RootName v-if="row.root" :root="row.root" /><template v-else>{{ row.name }}</template></span
        >
        <span v-if="(row.times ?? 1) > 1" class="num muted">{{
          t('findings.times', { count: row.times })
        }}</span>
        <span v-else-if="geometry.page.fit" class="num muted">{{ formatDuration(row.end - row.start) }}</span>
      </span>
    </div>
  </div>
</template>

<style scoped>
.labels {
  position: absolute;
  inset: 0;
  overflow: clip;
}
.labels:focus-visible:has(.active) {
  outline: none;
}
.option {
  position: absolute;
  width: 100%;
}
.squeezed .option {
  width: var(--gutter);
}
.heading {
  box-shadow: 0 -1px var(--border);
  font-weight: 600;
}
.hovered {
  background: var(--surface-hover);
}
.option[aria-selected='true'] {
  background: var(--accent-soft);
  font-weight: 600;
}
.labels:focus-visible .active {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}
.name {
  width: var(--gutter);
  height: 100%;
  padding: 0 var(--space-2) 0 calc(var(--space-4) + var(--depth) * 12px);
}
.num {
  margin-left: auto;
}
@container page (max-width: 760px) {
  .name {
    gap: var(--space-1);
    padding: 0 var(--space-1) 0 calc(var(--space-2) + var(--depth) * 5px);
  }
  .num {
    display: none;
  }
}
</style>
