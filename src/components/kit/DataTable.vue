<script setup lang="ts" generic="Row">
import { computed, type CSSProperties, ref } from 'vue'
import QueryLink from './QueryLink.vue'
import SortButton from './SortButton.vue'
import { ariaSort, nextSort, type RowChoice, useRowChoice } from './table'
import type { Column, Sort } from './types'

/** For up to a few hundred rows. A cell is the slot named by its column's key, else the column's `text`. */
const props = defineProps<
  RowChoice<Row> & {
    label: string
    columns: readonly Column<Row>[]
    rows: readonly Row[]
    rowKey: (row: Row) => string
  }
>()
const sort = defineModel<Sort>('sort')
defineSlots<Record<string, (props: { row: Row }) => unknown>>()

const bindingsOf = useRowChoice(props)

const pointedAt = ref(false)
const sorted = computed<readonly Row[]>((before) => {
  const sortBy = props.columns.find(({ key }) => key === sort.value?.key)?.sortBy
  if (!sortBy) return props.rows
  if (pointedAt.value && before) {
    // Live figures change in place, and do not move a row away from under the pointer.
    const places = new Map(before.map((row, place) => [props.rowKey(row), place]))
    const placeOf = (row: Row): number => places.get(props.rowKey(row)) ?? places.size
    return [...props.rows].sort((a, b) => placeOf(a) - placeOf(b))
  }
  const direction = sort.value?.descending ? -1 : 1
  return [...props.rows].sort((first, second) => {
    const [a, b] = [sortBy(first) ?? null, sortBy(second) ?? null]
    if (a === null || b === null) return Number(a === null) - Number(b === null)
    return direction * (typeof a === 'string' ? a.localeCompare(String(b)) : a - Number(b))
  })
})

function sortOn(column: Column<Row>): void {
  pointedAt.value = false
  sort.value = nextSort(sort.value, column)
}

const isFlexible = ({ width, numeric }: Column<Row>): boolean => !width && !numeric
function sizeOf(column: Column<Row>): CSSProperties {
  if (isFlexible(column)) return { width: `${100 / props.columns.filter(isFlexible).length}%` }
  return { minWidth: column.width ? `${column.width}px` : 'min(9cqw, 112px)' }
}
const classesOf = (column: Column<Row>): object => ({
  numeric: column.numeric,
  optional: column.optional,
  flexible: isFlexible(column),
})
</script>

<template>
  <div class="scroller" tabindex="0" role="group" :aria-label="label">
    <table :aria-label="label">
      <thead>
        <tr>
          <th
            v-for="column in columns"
            :key="column.key"
            scope="col"
            :class="classesOf(column)"
            :style="sizeOf(column)"
            :aria-sort="ariaSort(sort, column.key)"
          >
            <SortButton
              v-if="column.sortBy"
              :label="column.label"
              :direction="ariaSort(sort, column.key)"
              @click="sortOn(column)"
            />
            <template v-else>{{ column.label }}</template>
          </th>
        </tr>
      </thead>
      <tbody @pointermove="pointedAt = true" @pointerleave="pointedAt = false">
        <tr v-for="row in sorted" :key="rowKey(row)" v-bind="bindingsOf(row)">
          <td v-for="column in columns" :key="column.key" :class="classesOf(column)">
            <slot :name="column.key" :row="row">
              <QueryLink
                v-if="column.query"
                :query="column.query(row)"
                :plain="column.numeric"
                :title="column.numeric ? undefined : column.text?.(row)"
                >{{ column.text?.(row) }}</QueryLink
              >
              <template v-else>{{ column.text?.(row) }}</template>
            </slot>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.scroller {
  position: relative;
  overflow: auto;
  container-type: inline-size;
  /* A shadow at each far edge while there are more rows or columns to scroll to. */
  background:
    linear-gradient(to top, var(--surface) 50%, transparent) bottom / 100% 32px no-repeat local,
    linear-gradient(to top, var(--border-strong), transparent) bottom / 100% 12px no-repeat scroll,
    linear-gradient(to left, var(--surface) 50%, transparent) right / 32px 100% no-repeat local,
    linear-gradient(to left, var(--border-strong), transparent) right / 12px 100% no-repeat scroll;
}
table {
  width: 100%;
  border-spacing: 0;
}
th,
td {
  height: 30px;
  padding: 0 var(--space-2);
  text-align: left;
  white-space: nowrap;
}
th {
  position: sticky;
  top: 0;
  border-bottom: 1px solid var(--border);
  background: var(--surface);
  color: var(--text-muted);
  font-size: var(--text-sm);
  font-weight: 500;
}
tr + tr td {
  border-top: 1px solid var(--border);
}
:is(th, td):first-child {
  padding-left: var(--space-4);
}
:is(th, td):last-child {
  padding-right: var(--space-4);
}
.numeric {
  font-variant-numeric: tabular-nums;
  text-align: right;
}
td.flexible {
  min-width: 120px;
  max-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
}
.openable {
  cursor: pointer;
}
tbody tr:hover {
  background: var(--surface-hover);
}
tbody tr.selected {
  background: var(--accent-soft);
}
@container (max-width: 480px) {
  .optional {
    display: none;
  }
}
</style>
