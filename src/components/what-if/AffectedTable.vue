<script setup lang="ts">
import { computed } from 'vue'
import type { Prediction } from '../../analysis/what-if/predict'
import { formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import DataTable from '../kit/DataTable.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column } from '../kit/types'

type AffectedInstruction = Prediction['affected'][number]

defineProps<{ rows: AffectedInstruction[] }>()

const columns = computed<Column<AffectedInstruction>[]>(() => [
  { key: 'instruction', label: t('common.instruction') },
  { key: 'start', label: t('common.started'), numeric: true, text: ({ start }) => formatTime(start) },
  { key: 'before', label: t('what-if.before'), numeric: true, text: ({ before }) => formatDuration(before) },
  { key: 'after', label: t('what-if.after'), numeric: true, text: ({ after }) => formatDuration(after) },
])
</script>

<template>
  <DataTable :label="t('what-if.affected')" :columns="columns" :rows="rows" :row-key="({ id }) => id">
    <template #instruction="{ row }"><InstructionLink :id="row.id" :type="row.type" /></template>
  </DataTable>
</template>
