<script setup lang="ts">
import { computed, ref } from 'vue'
import type { RankedResource } from '../../analysis/conflicts/conflict-summary'
import { formatCount, shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import { useSteadyUnderPointer } from '../../ui/steady'
import DataTable from '../kit/DataTable.vue'
import LinkButton from '../kit/LinkButton.vue'
import { figureColumn } from '../kit/table'
import type { Column, Sort } from '../kit/types'

const props = defineProps<{ ranking: readonly RankedResource[]; selected?: string }>()
const emit = defineEmits<{ pick: [resource: string] }>()
const sort = ref<Sort>({ key: 'count', descending: true })
const rows = useSteadyUnderPointer(() => props.ranking)

const columns = computed<Column<RankedResource>[]>(() => [
  { key: 'resource', label: t('common.resource') },
  figureColumn('count', t('conflicts.conflicts'), (row) => row.count, formatCount),
  figureColumn('average', t('conflicts.averageWait'), (row) => row.average),
  { ...figureColumn('longest', t('common.longest'), (row) => row.longest), optional: true },
  { ...figureColumn('total', t('conflicts.totalWait'), (row) => row.total), optional: true },
])
</script>

<template>
  <DataTable
    v-model:sort="sort"
    class="ranking"
    :label="t('conflicts.ranking')"
    :columns="columns"
    :rows="rows"
    :row-key="(row) => row.resource"
    :is-selected="(row) => row.resource === selected"
    @open="emit('pick', $event.resource)"
  >
    <template #resource="{ row }">
      <LinkButton :title="row.resource" @click="emit('pick', row.resource)">{{
        shownName(row.resource)
      }}</LinkButton>
    </template>
  </DataTable>
</template>

<style scoped>
.ranking {
  max-height: 346px;
}
</style>
