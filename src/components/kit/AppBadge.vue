<script setup lang="ts">
defineProps<{ tone?: 'accent' | 'success' | 'warning' | 'danger' }>()
</script>

<template>
  <span class="badge" :style="tone && { color: `var(--${tone})`, background: `var(--${tone}-soft)` }"
    ><slot
  /></span>
</template>

<style scoped>
.badge {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: var(--space-1);
  height: 20px;
  padding: 0 6px;
  border-radius: 4px;
  background: var(--surface-sunken);
  color: var(--text-muted);
  font-size: var(--text-xs);
  font-weight: 500;
  white-space: nowrap;
}
</style>
