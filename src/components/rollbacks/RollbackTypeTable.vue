<script setup lang="ts">
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatPercent } from '../../ui/format'
import { term } from '../../ui/locations'
import DataTable from '../kit/DataTable.vue'
import QueryLink from '../kit/QueryLink.vue'
import type { Column, Sort } from '../kit/types'
import { APPLIED, rolledBack } from './queries'
import ReasonLabel from './ReasonLabel.vue'

type TypeRollbacks = RollbackSummary['types'][number]

defineProps<{ types: readonly TypeRollbacks[] }>()
const { t } = useI18n()
const sort = ref<Sort>({ key: 'rollbacks', descending: true })

const columns = computed<Column<TypeRollbacks>[]>(() => [
  { key: 'type', label: t('common.type'), sortBy: (row) => row.type },
  {
    key: 'applied',
    label: t('rollbacks.applied'),
    numeric: true,
    optional: true,
    sortBy: (row) => row.applied,
  },
  { key: 'rollbacks', label: t('common.rolledBack'), numeric: true, sortBy: (row) => row.rollbacks },
  { key: 'rate', label: t('rollbacks.rate'), numeric: true, sortBy: (row) => row.rollbacks / row.applied },
  { key: 'reason', label: t('rollbacks.mainReason'), optional: true },
])
</script>

<template>
  <DataTable
    v-model:sort="sort"
    class="types"
    :label="t('rollbacks.byType')"
    :columns="columns"
    :rows="types"
    :row-key="(row) => row.type"
  >
    <template #type="{ row }">
      <QueryLink :query="term('type', row.type)" :title="row.type">{{ row.type }}</QueryLink>
    </template>
    <template #applied="{ row }">
      <QueryLink :query="`${APPLIED} ${term('type', row.type)}`" plain>{{
        formatCount(row.applied)
      }}</QueryLink>
    </template>
    <template #rollbacks="{ row }">
      <QueryLink :query="rolledBack(row)" plain>{{ formatCount(row.rollbacks) }}</QueryLink>
    </template>
    <template #rate="{ row }">
      <QueryLink :query="rolledBack(row)" plain>{{ formatPercent(row.rollbacks / row.applied) }}</QueryLink>
    </template>
    <template #reason="{ row }">
      <QueryLink v-if="row.reasons.length > 0" :query="rolledBack({ ...row, ...row.reasons[0] })" plain>
        <ReasonLabel :reason="row.reasons[0].reason" />
      </QueryLink>
    </template>
  </DataTable>
</template>

<style scoped>
.types {
  max-height: 224px;
}
</style>
