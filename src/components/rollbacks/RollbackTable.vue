<script setup lang="ts">
import { computed } from 'vue'
import type { FieldChange } from '../../analysis/rollbacks/optimistic-change'
import type { RollbackRow } from '../../analysis/rollbacks/rollback-summary'
import type { PagedRows } from '../../ui/asked'
import { formatDuration, formatTime, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { reasonColor } from '../../ui/theme'
import ColorLabel from '../kit/ColorLabel.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'
import DiffValue from './DiffValue.vue'

/** Where the values shown were not recorded, the error takes the place of their columns. */
const { withValues } = defineProps<{
  source: PagedRows<RollbackRow>
  withValues: boolean
}>()

const SIDES = ['before', 'shown', 'after'] as const
const columns = computed<Column<RollbackRow>[]>(() => [
  {
    key: 'time',
    label: t('common.time'),
    width: 84,
    optional: true,
    text: (row) => formatTime(row.rolledBackAt),
  },
  { key: 'instruction', label: t('common.instruction') },
  { key: 'reason', label: t('rollbacks.reason') },
  ...(withValues
    ? [
        { key: 'field', label: t('rollbacks.diff.field'), optional: true, grow: 2 },
        { key: 'before', label: t('rollbacks.diff.before'), optional: true },
        { key: 'shown', label: t('rollbacks.diff.shown'), optional: true },
        { key: 'after', label: t('rollbacks.diff.afterRollback'), optional: true },
      ]
    : [
        {
          key: 'error',
          label: t('rollbacks.error'),
          optional: true,
          grow: 2,
          text: (row: RollbackRow) => row.error ?? '',
        },
      ]),
  {
    key: 'wrongFor',
    label: t('rollbacks.onScreen'),
    width: 92,
    numeric: true,
    text: ({ change }) => formatDuration(change?.wrongFor),
  },
])

/** Without the value shown, there is no telling which field of the snapshot changed. */
const changed = ({ change }: RollbackRow): FieldChange | undefined =>
  change?.shownRecorded ? change.fields.at(0) : undefined
</script>

<template>
  <VirtualTable
    :label="t('rollbacks.list')"
    :columns="columns"
    :source="source"
    :instruction-of="(row) => row.instructionId"
  >
    <template #instruction="{ row }"
      ><InstructionLink :id="row.instructionId" :type="row.instructionType"
    /></template>
    <template #reason="{ row }"
      ><ColorLabel :color="reasonColor(row.reason)" :title="row.error">{{
        nameOf('reason', row.reason)
      }}</ColorLabel></template
    >
    <template #field="{ row }">
      <code v-if="changed(row)" :title="changed(row)?.path">{{
        changed(row)?.path || t('rollbacks.diff.value')
      }}</code>
      <span v-else class="muted small">{{
        t(row.change?.shownRecorded ? 'rollbacks.noChange' : 'common.unknown')
      }}</span>
      <span v-if="changed(row) && row.change?.omittedFields" class="muted small">
        +{{ row.change.omittedFields }}</span
      >
    </template>
    <template v-for="side in SIDES" :key="side" #[side]="{ row }">
      <DiffValue
        v-if="changed(row)"
        :value="changed(row)?.[side]"
        :tone="side === 'shown' ? 'wrong' : undefined"
        :title="changed(row)?.[side]"
      />
    </template>
  </VirtualTable>
</template>
