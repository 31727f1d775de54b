<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { OptimisticChange } from '../../analysis/rollbacks/optimistic-change'
import { formatCount, formatDuration } from '../../ui/format'
import DiffTable from './DiffTable.vue'
import DiffValue from './DiffValue.vue'

const { change } = defineProps<{ change: OptimisticChange }>()
const { t } = useI18n()
const rolledBack = computed(() => change.outcome === 'rolled-back')
const hasAfter = computed(() => rolledBack.value || change.fields.some(({ after }) => after !== undefined))
const shownLabel = computed(() =>
  change.wrongFor === null
    ? t('rollbacks.diff.shown')
    : t('rollbacks.diff.shownFor', { time: formatDuration(change.wrongFor) }),
)
</script>

<template>
  <div class="diff">
    <DiffTable v-if="change.fields.length > 0" :aria-label="t('rollbacks.diff.label')">
      <thead>
        <tr>
          <th scope="col" class="path">{{ t('rollbacks.diff.field') }}</th>
          <th scope="col">{{ t('rollbacks.diff.before') }}</th>
          <th scope="col">{{ shownLabel }}</th>
          <th v-if="hasAfter" scope="col">
            {{ t(rolledBack ? 'rollbacks.diff.afterRollback' : 'rollbacks.diff.afterCommit') }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ path, before, shown, after } in change.fields" :key="path">
          <th scope="row" class="mono">{{ path || t('rollbacks.diff.value') }}</th>
          <td><DiffValue :value="before" /></td>
          <td>
            <DiffValue :value="shown" :tone="shown === before ? undefined : rolledBack ? 'wrong' : 'new'" />
          </td>
          <td v-if="hasAfter"><DiffValue :value="after" /></td>
        </tr>
      </tbody>
    </DiffTable>
    <p v-else-if="change.shownRecorded" class="muted">{{ t('rollbacks.diff.unchanged') }}</p>
    <p v-if="change.omittedFields > 0" class="muted small">
      {{ t('rollbacks.diff.more', { count: formatCount(change.omittedFields) }, change.omittedFields) }}
    </p>
    <p v-if="!change.shownRecorded" class="muted small">{{ t('rollbacks.diff.notRecorded') }}</p>
  </div>
</template>

<style scoped>
.diff {
  display: grid;
  gap: var(--space-2);
}
.path {
  width: 34%;
}
</style>
