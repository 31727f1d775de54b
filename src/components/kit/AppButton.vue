<script setup lang="ts">
import AppIcon from './AppIcon.vue'
import type { IconName } from './icons'

const { variant = 'default' } = defineProps<{
  variant?: 'default' | 'primary' | 'ghost' | 'danger'
  icon?: IconName
  label?: string
}>()
</script>

<template>
  <button
    type="button"
    class="button"
    :class="[variant, { square: !$slots.default }]"
    :aria-label="label"
    :title="label"
  >
    <AppIcon v-if="icon" :name="icon" />
    <slot />
  </button>
</template>

<style scoped>
.button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: var(--control-height);
  padding: 0 10px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface);
  font-size: var(--text-sm);
  font-weight: 500;
  white-space: nowrap;
}
.square {
  width: var(--control-height);
  padding: 0;
}
.ghost {
  border-color: transparent;
  background: none;
  color: var(--text-muted);
}
.button:hover:enabled {
  background: var(--surface-hover);
}
.ghost:hover:enabled {
  color: var(--text);
}
.button[aria-pressed='true'] {
  background: var(--accent-soft);
  color: var(--accent);
}
.primary,
.button.primary:hover:enabled {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}
.button:disabled {
  opacity: 0.5;
  cursor: default;
}
</style>
