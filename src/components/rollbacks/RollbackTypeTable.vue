<script setup lang="ts">
import { computed, ref } from 'vue'
import type { RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatPercent, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import { reasonColor } from '../../ui/theme'
import ColorLabel from '../kit/ColorLabel.vue'
import DataTable from '../kit/DataTable.vue'
import QueryLink from '../kit/QueryLink.vue'
import { figureColumn } from '../kit/table'
import type { Column, Sort } from '../kit/types'
import { APPLIED, rolledBack } from './queries'

type TypeRollbacks = RollbackSummary['types'][number]

defineProps<{ types: readonly TypeRollbacks[] }>()
const sort = ref<Sort>({ key: 'rollbacks', descending: true })

const columns = computed<Column<TypeRollbacks>[]>(() => [
  {
    key: 'type',
    label: t('common.type'),
    text: (row) => row.type,
    sortBy: (row) => row.type,
    query: (row) => term('type', row.type),
  },
  {
    ...figureColumn('applied', t('rollbacks.applied'), (row) => row.applied, formatCount),
    query: (row) => `${APPLIED} ${term('type', row.type)}`,
    optional: true,
  },
  {
    ...figureColumn('rollbacks', t('common.rolledBack'), (row) => row.rollbacks, formatCount),
    query: rolledBack,
  },
  {
    ...figureColumn('rate', t('rollbacks.rate'), (row) => row.rollbacks / row.applied, formatPercent),
    query: rolledBack,
  },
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
    <template #reason="{ row }">
      <QueryLink v-if="row.reasons.length > 0" :query="rolledBack({ ...row, ...row.reasons[0] })" plain>
        <ColorLabel :color="reasonColor(row.reasons[0].reason)">{{
          nameOf('reason', row.reasons[0].reason)
        }}</ColorLabel>
      </QueryLink>
    </template>
  </DataTable>
</template>

<style scoped>
.types {
  max-height: 224px;
}
</style>
