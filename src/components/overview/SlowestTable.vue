<script setup lang="ts">
import { computed } from 'vue'
import type { SlowInstruction } from '../../analysis/overview/overview'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import DataTable from '../kit/DataTable.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import KindLabel from '../kit/KindLabel.vue'
import StageBar from '../kit/StageBar.vue'
import StatusBadge from '../kit/StatusBadge.vue'
import type { Column } from '../kit/types'

const { rows } = defineProps<{ rows: SlowInstruction[] }>()

const columns = computed<Column<SlowInstruction>[]>(() => [
  { key: 'type', label: t('common.instruction') },
  { key: 'status', label: t('common.statusLabel'), width: 116 },
  ...(rows.some(({ stages }) => stages)
    ? [{ key: 'stages', label: t('common.stages'), optional: true }]
    : []),
  {
    key: 'duration',
    label: t('common.duration'),
    numeric: true,
    width: 84,
    text: (row) => formatDuration(row.duration),
  },
])
</script>

<template>
  <DataTable
    :label="t('overview.slowest')"
    :columns="columns"
    :rows="rows"
    :row-key="(row) => row.id"
    :instruction-of="(row) => row.id"
  >
    <template #type="{ row }"
      ><KindLabel :kind="row.kind" /><InstructionLink :id="row.id" :type="row.name"
    /></template>
    <template #status="{ row }"><StatusBadge :status="row.status" :rolled-back="row.rolledBack" /></template>
    <template #stages="{ row }"
      ><StageBar :stages="row.stages" :scale="rows[0].duration ?? undefined"
    /></template>
  </DataTable>
</template>
