<script setup lang="ts">
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TypePerformance } from '../../analysis/performance/performance-report'
import { formatCount, formatDuration, formatPercent } from '../../ui/format'
import { term } from '../../ui/locations'
import DataTable from '../kit/DataTable.vue'
import KindLabel from '../kit/KindLabel.vue'
import QueryLink from '../kit/QueryLink.vue'
import type { Column, Sort } from '../kit/types'
import { failedUnless, MEASURED, measuredFrom } from './queries'

const PERCENTILES = ['p50', 'p95', 'p99'] as const

const props = defineProps<{ rows: TypePerformance[]; selected?: string; provoked?: boolean }>()
const { t } = useI18n()
const sort = ref<Sort>({ key: 'p95', descending: true })

const figure = (
  key: Exclude<keyof TypePerformance, 'type' | 'kind' | 'stages'>,
  label: string,
): Column<TypePerformance> => ({
  key,
  label,
  numeric: true,
  sortBy: (row) => row[key],
})
const columns = computed<Column<TypePerformance>[]>(() => [
  { key: 'type', label: t('common.type'), sortBy: (row) => row.type },
  { key: 'spread', label: t('performance.spread'), optional: true },
  figure('count', t('common.count')),
  figure('successRate', t('performance.success')),
  { ...figure('avgLatency', t('common.average')), optional: true },
  ...PERCENTILES.map((key) => figure(key, key)),
])

const longest = computed(() => Math.max(...props.rows.map(({ p99 }) => p99)) || 1)

const measured = (row: TypePerformance): string => `${term('type', row.type)} ${MEASURED}`
const atLeast = (row: TypePerformance, ms: number): string => `${term('type', row.type)} ${measuredFrom(ms)}`
</script>

<template>
  <DataTable
    v-model:sort="sort"
    class="types"
    :label="t('performance.byType')"
    :columns="columns"
    :rows="rows"
    :row-key="(row) => row.type"
    :selected="selected"
  >
    <template #type="{ row }">
      <KindLabel :kind="row.kind" />
      <QueryLink :query="term('type', row.type)" :title="row.type">{{
        row.type || t('common.unknown')
      }}</QueryLink>
    </template>
    <template #spread="{ row }">
      <span class="spread" aria-hidden="true">
        <span v-for="key in PERCENTILES" :key="key" :style="{ width: `${(row[key] / longest) * 100}%` }" />
      </span>
    </template>
    <template #count="{ row }">
      <QueryLink :query="measured(row)" plain>{{ formatCount(row.count) }}</QueryLink>
    </template>
    <template #successRate="{ row }">
      <QueryLink v-if="row.successRate === null" class="muted" :query="measured(row)">{{
        t('story.finding.provoked')
      }}</QueryLink>
      <QueryLink
        v-else
        :class="{ danger: row.successRate < 0.95 }"
        :query="row.successRate < 1 ? `${term('type', row.type)} ${failedUnless(provoked)}` : measured(row)"
        plain
        >{{ formatPercent(row.successRate) }}</QueryLink
      >
    </template>
    <template #avgLatency="{ row }">
      <QueryLink :query="measured(row)" plain>{{ formatDuration(row.avgLatency) }}</QueryLink>
    </template>
    <template v-for="key in PERCENTILES" :key="key" #[key]="{ row }">
      <QueryLink :query="atLeast(row, row[key])" plain>{{ formatDuration(row[key]) }}</QueryLink>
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
