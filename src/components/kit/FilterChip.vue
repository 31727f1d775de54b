<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppIcon from './AppIcon.vue'

defineProps<{ text: string }>()
</script>

<template>
  <button type="button" class="chip" :aria-label="t('common.removeFilter', { filter: text })" :title="text">
    <span class="truncate">{{ text }}</span>
    <AppIcon name="close" :size="12" />
  </button>
</template>

<style scoped>
.chip {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  max-width: min(100%, 320px);
  height: var(--control-height);
  padding: 0 var(--space-2);
  border-radius: var(--radius);
  background: var(--accent-soft);
  color: var(--accent);
  font-size: var(--text-sm);
  font-weight: 500;
}
</style>
