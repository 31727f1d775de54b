<script setup lang="ts" generic="Row">
import { useElementSize } from '@vueuse/core'
import { computed, onScopeDispose, ref, useTemplateRef, watch } from 'vue'
import type { PagedRows } from '../../ui/asked'
import FreshButton from './FreshButton.vue'
import SortButton from './SortButton.vue'
import { ariaSort, nextSort, type RowChoice, useRowChoice } from './table'
import type { Column, Sort } from './types'
import { useVirtualRows } from './use-virtual-rows'

const HEADER_PX = 30
const NARROW_PX = 640
const READABLE_PX = 120

/** For any number of rows, paged from the worker. Give it a height. Cells are as in DataTable. */
const props = withDefaults(
  defineProps<
    RowChoice<Row> & {
      label: string
      columns: readonly Column<Row>[]
      source: PagedRows<Row>
      rowHeight?: number
    }
  >(),
  { rowHeight: 30 },
)
const sort = defineModel<Sort>('sort')
defineSlots<Record<string, (props: { row: Row }) => unknown>>()

const bindingsOf = useRowChoice(props)
const scroller = useTemplateRef('scroller')
const { width } = useElementSize(scroller)
const shown = computed(() => {
  const kept = props.columns.filter(({ optional }) => !optional || width.value >= NARROW_PX)
  const needed = (): number => kept.reduce((sum, column) => sum + (column.width ?? READABLE_PX), 16)
  // Optional columns go from the right, rather than squeeze the names.
  for (const column of kept.filter(({ optional }) => optional).reverse()) {
    if (needed() > width.value) kept.splice(kept.indexOf(column), 1)
  }
  return kept
})
const layout = computed(() => ({
  '--columns': shown.value
    .map((column) => (column.width ? `${column.width}px` : `minmax(96px, ${column.grow ?? 1}fr)`))
    .join(' '),
  '--least-width': `${shown.value.reduce((sum, column) => sum + (column.width ?? 96), 16)}px`,
}))

const { height, scrollTop, rows } = useVirtualRows(
  scroller,
  () => props.source.total,
  props.rowHeight,
  HEADER_PX,
)
const visible = computed(() =>
  rows.value.map((place) => ({ ...place, row: props.source.rowAt(place.index) })),
)
watch(rows, (places) => props.source.show(places[0]?.index ?? 0, places.at(-1)?.index ?? 0))

// Rows must not slip away from under the pointer or the focus either.
const pointedAt = ref(false)
const focused = ref(false)
watch(
  () => scrollTop.value > 0 || pointedAt.value || focused.value,
  (held) => props.source.hold(held),
)
onScopeDispose(() => props.source.hold(false))

const toTop = (): void => scroller.value?.scrollTo({ top: 0 })
watch(() => props.source.identity, toTop)
function showFresh(): void {
  toTop()
  props.source.catchUp()
}
</script>

<template>
  <div class="virtual" :style="layout">
    <div
      ref="scroller"
      class="scroller"
      role="table"
      tabindex="0"
      :aria-label="label"
      :aria-rowcount="source.total + 1"
    >
      <div class="line head" role="row" aria-rowindex="1" :style="{ height: `${HEADER_PX}px` }">
        <div
          v-for="column in shown"
          :key="column.key"
          role="columnheader"
          :class="{ numeric: column.numeric }"
          :aria-sort="ariaSort(sort, column.key)"
        >
          <SortButton
            v-if="column.sortable"
            :label="column.label"
            :direction="ariaSort(sort, column.key)"
            @click="sort = nextSort(sort, column)"
          />
          <template v-else-if="column.head">
            <span class="visually-hidden">{{ column.label }}</span>
            <component :is="column.head" />
          </template>
          <template v-else>{{ column.label }}</template>
        </div>
      </div>
      <div
        class="rows"
        role="rowgroup"
        :style="{ height: `${height}px` }"
        @pointermove="pointedAt = true"
        @pointerleave="pointedAt = false"
        @focusin="focused = true"
        @focusout="focused = false"
      >
        <template v-for="{ index, top, row } in visible" :key="index">
          <div
            v-if="row !== undefined"
            class="line"
            role="row"
            v-bind="bindingsOf(row)"
            :aria-rowindex="index + 2"
            :style="{ height: `${rowHeight}px`, top: `${top}px` }"
          >
            <div
              v-for="column in shown"
              :key="column.key"
              role="cell"
              :class="{ numeric: column.numeric, 'muted small': column.muted }"
            >
              <slot :name="column.key" :row="row">{{ column.text?.(row) }}</slot>
            </div>
          </div>
        </template>
      </div>
    </div>
    <FreshButton
      v-if="source.fresh > 0"
      class="fresh"
      icon="arrow-up"
      :count="source.fresh"
      @click="showFresh"
    />
  </div>
</template>

<style scoped>
:where(.virtual) {
  position: relative;
  height: 420px;
}
.scroller {
  height: 100%;
  overflow: auto;
  overflow-anchor: none;
}
.rows {
  position: relative;
  min-width: var(--least-width);
  overflow: clip;
}
.line {
  position: absolute;
  display: grid;
  grid-template-columns: var(--columns);
  align-items: center;
  width: 100%;
  min-width: var(--least-width);
  padding: 0 var(--space-2);
  border-bottom: 1px solid var(--border);
}
.line > div {
  font-variant-numeric: tabular-nums;
  padding: 0 var(--space-2);
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.head {
  position: sticky;
  z-index: 1;
  top: 0;
  background: var(--surface);
  color: var(--text-muted);
  font-size: var(--text-sm);
  font-weight: 500;
}
.numeric {
  text-align: right;
}
.openable {
  cursor: pointer;
}
.rows .line:hover {
  background: var(--surface-hover);
}
.rows .line.selected {
  background: var(--accent-soft);
}
.virtual .fresh {
  top: 38px;
}
</style>
