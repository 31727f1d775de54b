<script setup lang="ts">
import AppIcon from './AppIcon.vue'

const { tone = 'info' } = defineProps<{ tone?: 'info' | 'warning' | 'danger' }>()
</script>

<template>
  <div class="notice" :class="`tone-${tone}`" :role="tone === 'danger' ? 'alert' : 'status'">
    <AppIcon class="mark" :name="tone === 'info' ? 'info' : 'warning'" />
    <div class="text"><slot /></div>
    <div v-if="$slots.actions" class="row"><slot name="actions" /></div>
  </div>
</template>

<style scoped>
.notice {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  gap: 0 var(--space-2);
  padding: var(--space-1) var(--space-3);
  border-radius: var(--radius);
  background: var(--accent-soft);
  --mark: var(--accent);
}
.tone-warning {
  background: var(--warning-soft);
  --mark: var(--warning);
}
.tone-danger {
  background: var(--danger-soft);
  --mark: var(--danger);
}
.mark {
  margin-top: 7px;
  color: var(--mark);
}
.text {
  flex: 1 1 200px;
  padding: 5px 0;
  overflow-wrap: anywhere;
}
.row {
  margin-left: auto;
}
</style>
