<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, type RouteLocationRaw } from 'vue-router'
import type { TypeComparison } from '../../analysis/compare/compare'
import type { FigureDifference } from '../../analysis/compare/differences'
import type { Sort } from '../../query/select-instructions'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'
import DataTable from '../kit/DataTable.vue'
import type { Column } from '../kit/types'
import { MEASURED } from '../performance/queries'
import DifferenceCell from './DifferenceCell.vue'
import { changeOf, type Unit } from './figures'

const COLUMN_PX = 180

export interface Measure {
  key: string
  label: string
  unit: Unit
  read: (row: TypeComparison) => FigureDifference
  behind: (value: number) => Behind
}

export interface Behind {
  query?: string
  sort?: Sort
}

const props = defineProps<{
  label: string
  rows: readonly TypeComparison[]
  measures: readonly Measure[]
  withCounts?: boolean
  locate: (side: number, type: string | null, behind?: Behind) => RouteLocationRaw
}>()

const columns = computed((): Column<TypeComparison>[] => [
  { key: 'type', label: t('common.type'), sortBy: ({ type }) => type ?? '' },
  ...(props.withCounts ? [{ key: 'count', label: t('common.count'), numeric: true, width: COLUMN_PX }] : []),
  ...props.measures.map(({ key, label, read }) => ({
    key,
    label,
    numeric: true,
    width: COLUMN_PX,
    sortBy: (row: TypeComparison) => changeOf(read(row)),
  })),
])
</script>

<template>
  <DataTable :label="label" :columns="columns" :rows="rows" :row-key="({ type }) => JSON.stringify(type)">
    <template #type="{ row }">
      <strong v-if="row.type === null">{{ t('compare.allTypes') }}</strong>
      <span v-else :title="row.type">{{ row.type }}</span>
    </template>
    <template #count="{ row }">
      <RouterLink :to="locate(0, row.type, { query: MEASURED })">{{ formatCount(row.counts[0]) }}</RouterLink>
      <span class="muted"> → </span>
      <RouterLink :to="locate(1, row.type, { query: MEASURED })">{{ formatCount(row.counts[1]) }}</RouterLink>
    </template>
    <template v-for="{ key, unit, read, behind } in measures" :key="key" #[key]="{ row }">
      <DifferenceCell
        :difference="read(row)"
        :unit="unit"
        :locate="(side, value) => locate(side, row.type, behind(value))"
      />
    </template>
  </DataTable>
</template>

<style scoped>
@container page (max-width: 1280px) {
  :deep(th) {
    min-width: 0 !important;
  }
}
</style>
