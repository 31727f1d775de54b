<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { OriginFigures } from '../../analysis/network/network-summary'
import { formatCount, formatDuration, formatPercent } from '../../ui/format'
import DataTable from '../kit/DataTable.vue'
import LinkButton from '../kit/LinkButton.vue'
import type { Column } from '../kit/types'
import { originName } from './requests'

defineProps<{ origins: readonly OriginFigures[]; selected?: string }>()
const emit = defineEmits<{ pick: [origin: string] }>()
const { t } = useI18n()

const columns = computed<Column<OriginFigures>[]>(() => [
  { key: 'origin', label: t('network.origin') },
  { key: 'requests', label: t('network.requests'), numeric: true, text: (row) => formatCount(row.requests) },
  ...(['p50', 'p95', 'p99'] as const).map((key) => ({
    key,
    label: key,
    numeric: true,
    optional: key !== 'p99',
    text: (row: OriginFigures) => formatDuration(row.duration?.[key]),
  })),
  {
    key: 'reuse',
    label: t('network.reuse'),
    numeric: true,
    optional: true,
    text: (row) => formatPercent(row.reuse),
  },
])
</script>

<template>
  <DataTable
    class="origins"
    :label="t('network.byOrigin')"
    :columns="columns"
    :rows="origins"
    :row-key="({ origin }) => origin"
    :selected="selected"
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
