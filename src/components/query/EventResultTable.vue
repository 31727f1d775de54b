<script setup lang="ts">
import { computed } from 'vue'
import type { EventListRow } from '../../analysis/query/query-results'
import type { PagedRows } from '../../ui/asked'
import { formatTime, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stageColor } from '../../ui/theme'
import ColorLabel from '../kit/ColorLabel.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column, Sort } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'

defineProps<{ source: PagedRows<EventListRow> }>()
const sort = defineModel<Sort>('sort')

const columns = computed<Column<EventListRow>[]>(() => [
  { key: 'start', label: t('common.time'), sortable: true, width: 104, muted: true },
  { key: 'event', label: t('query.event'), width: 232 },
  { key: 'type', label: t('common.instruction'), width: 160 },
  { key: 'payload', label: t('query.payload') },
])
</script>

<template>
  <VirtualTable
    v-model:sort="sort"
    :label="t('common.events')"
    :columns="columns"
    :source="source"
    :instruction-of="(row) => row.instructionId"
  >
    <template #start="{ row }">{{ formatTime(row.time, 'ms') }}</template>
    <template #event="{ row }">
      <ColorLabel :color="stageColor(row.stage)" :title="nameOf('stage', row.stage)">{{
        row.eventType
      }}</ColorLabel>
    </template>
    <template #type="{ row }">
      <InstructionLink v-if="row.instructionId" :id="row.instructionId" :type="row.instructionType" />
    </template>
    <template #payload="{ row }"
      ><span class="muted mono" :title="row.payload">{{ row.payload }}</span></template
    >
  </VirtualTable>
</template>
