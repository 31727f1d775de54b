<script setup lang="ts">
import { computed } from 'vue'
import type { OptimisticChange } from '../../analysis/rollbacks/optimistic-change'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import DiffTable from './DiffTable.vue'

const { change } = defineProps<{ change: OptimisticChange }>()
const sides = computed(() => {
  const { outcome, wrongFor, fields } = change
  const rolledBack = outcome === 'rolled-back'
  const shown =
    wrongFor === null
      ? t('rollbacks.diff.shown')
      : t('rollbacks.diff.shownFor', { time: formatDuration(wrongFor) })
  const all = [
    { key: 'before', label: t('rollbacks.diff.before') },
    { key: 'shown', label: shown, tone: rolledBack ? 'wrong' : 'new' },
    { key: 'after', label: t(rolledBack ? 'rollbacks.diff.afterRollback' : 'rollbacks.diff.afterCommit') },
  ] as const
  return rolledBack || fields.some(({ after }) => after !== undefined) ? all : all.slice(0, -1)
})
</script>

<template>
  <div class="stack tight">
    <DiffTable
      v-if="change.fields.length > 0"
      :label="t('rollbacks.diff.label')"
      :fields="change.fields"
      :sides="sides"
      :omitted="change.omittedFields"
    />
    <p v-else-if="change.shownRecorded" class="muted">{{ t('rollbacks.diff.unchanged') }}</p>
    <p v-if="!change.shownRecorded" class="muted small">{{ t('rollbacks.diff.notRecorded') }}</p>
  </div>
</template>
