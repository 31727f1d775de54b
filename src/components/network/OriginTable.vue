<script setup lang="ts">
import { computed } from 'vue'
import type { OriginFigures } from '../../analysis/network/network-summary'
import { formatCount, formatPercent } from '../../ui/format'
import { t } from '../../ui/i18n'
import DataTable from '../kit/DataTable.vue'
import LinkButton from '../kit/LinkButton.vue'
import { figureColumn } from '../kit/table'
import type { Column } from '../kit/types'
import { originName } from './requests'

defineProps<{ origins: readonly OriginFigures[]; selected?: string }>()
const emit = defineEmits<{ pick: [origin: string] }>()

const columns = computed<Column<OriginFigures>[]>(() => [
  { key: 'origin', label: t('network.origin') },
  figureColumn('requests', t('network.requests'), (row) => row.requests, formatCount),
  ...(['p50', 'p95', 'p99'] as const).map((key) => ({
    ...figureColumn(key, key, (row: OriginFigures) => row.duration?.[key]),
    optional: key !== 'p99',
  })),
  { ...figureColumn('reuse', t('network.reuse'), (row) => row.reuse, formatPercent), optional: true },
])
</script>

<template>
  <DataTable
    class="origins"
    :label="t('network.byOrigin')"
    :columns="columns"
    :rows="origins"
    :row-key="({ origin }) => origin"
    :is-selected="({ origin }) => origin === selected"
    @open="emit('pick', $event.origin)"
  >
    <template #origin="{ row }">
      <LinkButton :title="row.origin" @click="emit('pick', row.origin)">{{
        originName(row.origin)
      }}</LinkButton>
    </template>
  </DataTable>
</template>

<style scoped>
.origins {
  max-height: 166px;
}
</style>
