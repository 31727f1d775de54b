<script setup lang="ts">
import { t } from '../../ui/i18n'

/** With no title it says "No data", or "Not in this file", with what to do next. The slot holds actions. */
defineProps<{ title?: string; hint?: string; notInFile?: boolean }>()
</script>

<template>
  <div class="empty">
    <strong>{{ title ?? t(notInFile ? 'common.notInFile' : 'common.noData') }}</strong>
    <p v-if="hint || !title">{{ hint ?? t(notInFile ? 'common.notInFileHint' : 'common.noDataHint') }}</p>
    <div v-if="$slots.default" class="row"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: grid;
  place-content: center;
  justify-items: center;
  gap: var(--space-1);
  height: 100%;
  min-height: 112px;
  padding: var(--space-4);
  text-align: center;
  overflow-wrap: anywhere;
}
strong {
  font-weight: 500;
}
p {
  max-width: 52ch;
  color: var(--text-muted);
  font-size: var(--text-sm);
}
.row {
  justify-content: center;
  margin-top: var(--space-2);
}
</style>
