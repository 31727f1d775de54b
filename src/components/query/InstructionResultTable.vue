<script setup lang="ts">
import { computed } from 'vue'
import type { InstructionListRow } from '../../analysis/query/query-results'
import type { PagedRows } from '../../ui/asked'
import { formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import InstructionLink from '../kit/InstructionLink.vue'
import KindLabel from '../kit/KindLabel.vue'
import RootLink from '../kit/RootLink.vue'
import StageBar from '../kit/StageBar.vue'
import StatusBadge from '../kit/StatusBadge.vue'
import type { Column, Sort } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'

const { pipeline, roots } = defineProps<{
  source: PagedRows<InstructionListRow>
  pipeline: boolean
  roots: boolean
  scale?: number
}>()
const sort = defineModel<Sort>('sort')

const figure = { numeric: true, sortable: true, width: 88 }
const columns = computed<Column<InstructionListRow>[]>(() => [
  { key: 'start', label: t('common.started'), sortable: true, width: 104, optional: true, muted: true },
  { key: 'type', label: t('common.type'), sortable: true },
  { key: 'status', label: t('common.statusLabel'), sortable: true, width: 116 },
  { key: 'duration', label: t('common.duration'), ...figure },
  ...(pipeline
    ? [
        { key: 'wait', label: t('common.wait'), ...figure, optional: true, muted: true },
        { key: 'stages', label: t('common.stages'), optional: true },
      ]
    : []),
  ...(roots ? [{ key: 'cause', label: t('story.list.cause'), optional: true }] : []),
  { key: 'detail', label: t(pipeline ? 'query.detail' : 'query.errorOrUrl'), optional: true },
])
</script>

<template>
  <VirtualTable
    v-model:sort="sort"
    :label="t('common.instructions')"
    :columns="columns"
    :source="source"
    :instruction-of="(row) => row.instructionId"
  >
    <template #start="{ row }">{{ formatTime(row.start, 'ms') }}</template>
    <template #type="{ row }">
      <KindLabel :kind="row.kind" />
      <InstructionLink :id="row.instructionId" :type="row.name" />
    </template>
    <template #cause="{ row }"><RootLink v-if="row.root" class="small" :root="row.root" /></template>
    <template #status="{ row }">
      <StatusBadge :status="row.interrupted ? 'interrupted' : row.status" :rolled-back="row.rolledBack" />
    </template>
    <template #duration="{ row }">
      <span :class="{ 'muted small': row.duration === null }">{{ formatDuration(row.duration) }}</span>
    </template>
    <template #wait="{ row }">{{ formatDuration(row.wait) }}</template>
    <template #stages="{ row }"><StageBar :stages="row.kind ? null : row.stages" :scale="scale" /></template>
    <template #detail="{ row }"
      ><span class="muted small" :title="row.detail">{{ row.detail }}</span></template
    >
  </VirtualTable>
</template>
