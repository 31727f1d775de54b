<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { EventListRow } from '../../analysis/query/query-results'
import type { PagedRows } from '../../ui/asked'
import { formatTime, nameOf } from '../../ui/format'
import { stageColor } from '../../ui/theme'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column, Sort } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'

defineProps<{ source: PagedRows<EventListRow>; selected?: string }>()
const sort = defineModel<Sort>('sort')
const emit = defineEmits<{ open: [id: string] }>()
const { t } = useI18n()

const columns = computed<Column<EventListRow>[]>(() => [
  { key: 'start', label: t('common.time'), sortable: true, width: 104 },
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
    :is-selected="(row) => row.instructionId === selected"
    @open="$event.instructionId && emit('open', $event.instructionId)"
  >
    <template #start="{ row }"
      ><span class="muted small num">{{ formatTime(row.time, 'ms') }}</span></template
    >
    <template #event="{ row }">
      <span
        class="swatch"
        :style="{ background: stageColor(row.stage) }"
        :title="nameOf('stage', row.stage)"
      />
      {{ row.eventType }}
    </template>
    <template #type="{ row }">
      <InstructionLink v-if="row.instructionId" :id="row.instructionId" :type="row.instructionType" />
    </template>
    <template #payload="{ row }"
      ><span class="muted mono" :title="row.payload">{{ row.payload }}</span></template
    >
  </VirtualTable>
</template>

<style scoped>
.swatch {
  margin-right: 3px;
}
</style>
