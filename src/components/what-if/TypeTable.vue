<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Prediction } from '../../analysis/what-if/predict'
import { formatCount, formatDuration } from '../../ui/format'
import { term } from '../../ui/locations'
import DataTable from '../kit/DataTable.vue'
import QueryLink from '../kit/QueryLink.vue'
import type { Column } from '../kit/types'
import TimeDifference from './TimeDifference.vue'

type TypePrediction = Prediction['types'][number]

const props = defineProps<{ prediction: Prediction; withWaits: boolean }>()
const { t } = useI18n()

// The rows are sorted by name, so that a live refresh does not move them.
const rows = computed(() => props.prediction.types.toSorted((a, b) => a.type.localeCompare(b.type)))
const columns = computed<Column<TypePrediction>[]>(() => {
  const { change } = props.prediction
  const time = (side: 'before' | 'after', figure: 'p95' | 'totalWait'): Column<TypePrediction> => ({
    key: `${figure}-${side}`,
    label: t(`what-if.column.${figure}.${change ? side : 'alone'}`),
    numeric: true,
    optional: figure === 'totalWait' && change !== null,
    text: (row) => formatDuration(row[side][figure]),
    sortBy: (row) => row[side][figure],
  })
  const difference: Column<TypePrediction> = {
    key: 'difference',
    label: t('what-if.difference'),
    numeric: true,
    sortBy: ({ before, after }) => (before.p95 && after.p95 !== null ? after.p95 / before.p95 : null),
  }
  const all: Column<TypePrediction>[] = [
    { key: 'type', label: t('common.type'), sortBy: ({ type }) => type },
    {
      key: 'count',
      label: t('common.count'),
      numeric: true,
      optional: true,
      text: ({ count }) => formatCount(count),
      sortBy: ({ count }) => count,
    },
    ...(change
      ? [
          time('before', 'p95'),
          time('after', 'p95'),
          difference,
          time('before', 'totalWait'),
          time('after', 'totalWait'),
        ]
      : [time('before', 'p95'), time('before', 'totalWait')]),
  ]
  return all.filter(({ key }) => props.withWaits || !key.startsWith('totalWait'))
})
</script>

<template>
  <DataTable :label="t('what-if.byType')" :columns="columns" :rows="rows" :row-key="({ type }) => type">
    <template #type="{ row }">
      <QueryLink :query="term('type', row.type)">{{ row.type }}</QueryLink>
    </template>
    <template #difference="{ row }"
      ><TimeDifference :before="row.before.p95" :after="row.after.p95"
    /></template>
  </DataTable>
</template>
