<script setup lang="ts">
import { computed } from 'vue'
import type { Prediction } from '../../analysis/what-if/predict'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import DataTable from '../kit/DataTable.vue'
import { figureColumn } from '../kit/table'
import type { Column } from '../kit/types'
import { MEASURED } from '../performance/queries'
import TimeDifference from './TimeDifference.vue'

type TypePrediction = Prediction['types'][number]

const props = defineProps<{ prediction: Prediction; withWaits: boolean }>()

// The rows are sorted by name, so that a live refresh does not move them.
const rows = computed(() => props.prediction.types.toSorted((a, b) => a.type.localeCompare(b.type)))
function timeColumns(figure: 'p95' | 'totalWait'): Column<TypePrediction>[] {
  const { change } = props.prediction
  return (change ? (['before', 'after'] as const) : (['before'] as const)).map((side) => ({
    ...figureColumn(
      figure + side,
      t(`what-if.column.${figure}.${change ? side : 'alone'}`),
      (row) => row[side][figure],
    ),
    optional: figure === 'totalWait' && change !== null,
  }))
}

const ratioOf = ({ before, after }: TypePrediction): number | null =>
  before.p95 && after.p95 !== null ? after.p95 / before.p95 : null

const columns = computed<Column<TypePrediction>[]>(() => [
  {
    key: 'type',
    label: t('common.type'),
    text: (row) => row.type,
    sortBy: (row) => row.type,
    query: (row) => term('type', row.type),
  },
  {
    ...figureColumn('count', t('common.count'), (row) => row.count, formatCount),
    query: (row) => `${term('type', row.type)} ${MEASURED}`,
  },
  ...timeColumns('p95'),
  ...(props.prediction.change ? [figureColumn('difference', t('what-if.difference'), ratioOf)] : []),
  ...(props.withWaits ? timeColumns('totalWait') : []),
])
</script>

<template>
  <DataTable :label="t('what-if.byType')" :columns="columns" :rows="rows" :row-key="({ type }) => type">
    <template #difference="{ row }"
      ><TimeDifference :before="row.before.p95" :after="row.after.p95"
    /></template>
  </DataTable>
</template>
