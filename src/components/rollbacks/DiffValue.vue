<script setup lang="ts">
import type { Cell } from '../../model/value-text'
import { t } from '../../ui/i18n'

defineProps<{ value: Cell; tone?: 'wrong' | 'new' }>()
</script>

<template>
  <span v-if="value === undefined" class="muted small">{{ t('common.unknown') }}</span>
  <span v-else-if="value === null" class="small absent" :class="tone">{{ t('rollbacks.diff.absent') }}</span>
  <code v-else :class="tone">{{ value }}</code>
</template>

<style scoped>
.absent {
  color: var(--text-muted);
  font-style: italic;
}
.wrong,
.new {
  padding: 1px 4px;
  border-radius: 4px;
  box-decoration-break: clone;
}
.wrong {
  background: var(--danger-soft);
  color: var(--danger);
}
.new {
  background: var(--accent-soft);
  color: var(--accent);
}
</style>
