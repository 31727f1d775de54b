<script setup lang="ts">
import AppIcon from './AppIcon.vue'
import QueryLink from './QueryLink.vue'
import SparkLine from './SparkLine.vue'

defineProps<{
  label: string
  /** Already formatted. */
  value: string
  hint?: string
  history?: readonly (number | null)[]
  /** The least that the top of the history stands for. */
  historyMax?: number
  danger?: boolean
  query?: string
}>()
</script>

<template>
  <div class="card metric" :class="{ alarming: danger }" role="group" :aria-label="label">
    <span class="label truncate">{{ label }}</span>
    <span class="inline value num">
      <QueryLink v-if="query !== undefined" :query="query" plain>{{ value }}</QueryLink>
      <template v-else>{{ value }}</template>
      <AppIcon v-if="danger" name="warning" :size="16" />
    </span>
    <span v-if="hint" class="hint">{{ hint }}</span>
    <SparkLine v-if="history" class="history" :values="history" :max="historyMax" />
  </div>
</template>

<style scoped>
.metric {
  position: relative;
  display: flex;
  flex-direction: column;
  min-width: 0;
  padding: var(--space-3) var(--space-4);
}
.metric:has(a):hover {
  border-color: var(--border-strong);
}
.label,
.hint {
  color: var(--text-muted);
  font-size: var(--text-sm);
  overflow-wrap: anywhere;
}
.label {
  font-weight: 500;
}
.value {
  font-size: var(--text-xl);
  font-weight: 600;
  letter-spacing: -0.02em;
}
.value a {
  text-decoration: none;
}
.value a::after {
  content: '';
  position: absolute;
  inset: 0;
}
.history {
  box-sizing: content-box;
  margin-top: auto;
  padding-top: var(--space-2);
  color: var(--accent);
}
.alarming :is(.value, .history) {
  color: var(--danger);
}
</style>
