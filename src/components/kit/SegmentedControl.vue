<script setup lang="ts" generic="Value extends string | number">
defineProps<{ label: string; options: readonly { value: Value; label: string }[] }>()
const model = defineModel<Value>({ required: true })
</script>

<template>
  <div class="segments" role="group" :aria-label="label">
    <button
      v-for="option in options"
      :key="option.value"
      type="button"
      :aria-pressed="option.value === model"
      @click="model = option.value"
    >
      {{ option.label }}
    </button>
  </div>
</template>

<style scoped>
.segments {
  display: inline-flex;
  flex: none;
  height: var(--control-height);
  padding: 2px;
  border-radius: var(--radius);
  background: var(--surface-sunken);
}
button {
  padding: 0 10px;
  border-radius: 4px;
  color: var(--text-muted);
  font-size: var(--text-sm);
  font-weight: 500;
  white-space: nowrap;
}
button[aria-pressed='true'] {
  background: var(--surface);
  box-shadow: 0 0 0 1px var(--border-strong);
  color: var(--text);
}
</style>
