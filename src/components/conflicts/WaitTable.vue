<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import type { WaitRow } from '../../analysis/conflicts/conflict-waits'
import type { PagedRows } from '../../ui/asked'
import { formatDuration, formatTime, shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'

const FOUR_COLUMNS_PX = 440

defineProps<{ source: PagedRows<WaitRow> }>()
const { width } = useElementSize(useTemplateRef<HTMLElement>('table'))

const columns = computed<Column<WaitRow>[]>(() => [
  {
    key: 'start',
    label: t('common.started'),
    width: 112,
    optional: true,
    text: ({ start }) => formatTime(start, 'ms'),
  },
  { key: 'waiter', label: t('conflicts.column.waiter') },
  {
    key: 'resources',
    label: t('conflicts.column.resource'),
    optional: width.value < FOUR_COLUMNS_PX,
    text: ({ resources }) => shownName(resources.join(', ')),
  },
  { key: 'blocker', label: t('conflicts.column.blocker') },
  {
    key: 'time',
    label: t('common.wait'),
    width: 104,
    numeric: true,
    text: ({ time, waiting }) => `${waiting ? '≥ ' : ''}${formatDuration(time)}`,
  },
])
</script>

<template>
  <VirtualTable
    ref="table"
    :label="t('conflicts.waits')"
    :columns="columns"
    :source="source"
    :instruction-of="(row) => row.waiter.id"
  >
    <template #waiter="{ row }">
      <InstructionLink v-bind="row.waiter" />{{ ' ' }}
      <AppBadge v-if="row.inferred">{{ t('conflicts.inferred') }}</AppBadge>
    </template>
    <template #blocker="{ row }">
      <InstructionLink v-if="row.blocker?.type" v-bind="row.blocker" />
      <span v-else class="muted" :title="row.blocker?.id">{{ t('common.unknown') }}</span>
      <span v-if="row.otherBlockers > 0" class="muted small"> +{{ row.otherBlockers }}</span>
    </template>
  </VirtualTable>
</template>
