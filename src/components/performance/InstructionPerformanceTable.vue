<script setup lang="ts">
import { computed, ref } from 'vue'
import type { TypePerformance } from '../../analysis/performance/performance-report'
import { formatCount, formatPercent, shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import DataTable from '../kit/DataTable.vue'
import KindLabel from '../kit/KindLabel.vue'
import QueryLink from '../kit/QueryLink.vue'
import { figureColumn } from '../kit/table'
import type { Column, Sort } from '../kit/types'
import { failedUnless, MEASURED, measuredFrom } from './queries'

const PERCENTILES = ['p50', 'p95', 'p99'] as const

const props = defineProps<{ rows: TypePerformance[]; selected?: string; provoked?: boolean }>()
const sort = ref<Sort>({ key: 'p95', descending: true })

const longest = computed(() => Math.max(...props.rows.map(({ p99 }) => p99)) || 1)
const ofType = (row: TypePerformance, query = MEASURED): string => `${term('type', row.type)} ${query}`

const columns = computed<Column<TypePerformance>[]>(() => [
  { key: 'type', label: t('common.type'), sortBy: (row) => row.type },
  { key: 'spread', label: t('performance.spread'), optional: true },
  { ...figureColumn('count', t('common.count'), (row) => row.count, formatCount), query: ofType },
  figureColumn('successRate', t('performance.success'), (row) => row.successRate),
  { ...figureColumn('average', t('common.average'), (row) => row.avgLatency), query: ofType, optional: true },
  ...PERCENTILES.map((key): Column<TypePerformance> => ({
    ...figureColumn(key, key, (row) => row[key]),
    query: (row) => ofType(row, measuredFrom(row[key])),
  })),
])
</script>

<template>
  <DataTable
    v-model:sort="sort"
    class="types"
    :label="t('performance.byType')"
    :columns="columns"
    :rows="rows"
    :row-key="(row) => row.type"
    :is-selected="(row) => row.type === selected"
  >
    <template #type="{ row }">
      <KindLabel :kind="row.kind" />
      <QueryLink :query="term('type', row.type)" :title="row.type">{{ shownName(row.type) }}</QueryLink>
    </template>
    <template #spread="{ row }">
      <span class="spread" aria-hidden="true">
        <span v-for="key in PERCENTILES" :key="key" :style="{ width: `${(row[key] / longest) * 100}%` }" />
      </span>
    </template>
    <template #successRate="{ row }">
      <QueryLink v-if="row.successRate === null" class="muted" :query="ofType(row)">{{
        t('story.finding.provoked')
      }}</QueryLink>
      <QueryLink
        v-else
        :class="{ danger: row.successRate < 0.95 }"
        :query="row.successRate < 1 ? ofType(row, failedUnless(provoked)) : ofType(row)"
        plain
        >{{ formatPercent(row.successRate) }}</QueryLink
      >
    </template>
  </DataTable>
</template>

<style scoped>
.types {
  max-height: 390px;
}
.types a.danger {
  color: var(--danger);
}
.spread {
  display: grid;
  height: 6px;
}
/* The bars lie over one another, so p50 is the darkest and p99 the faintest. */
.spread > span {
  grid-area: 1 / 1;
  min-width: 2px;
  border-radius: 3px;
  background: var(--accent);
  opacity: 0.25;
}
.spread > :first-child {
  opacity: 1;
}
</style>
