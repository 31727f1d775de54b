<script setup lang="ts" generic="Value extends string | number">
import AppIcon from './AppIcon.vue'

defineProps<{
  label: string
  options: readonly { value: Value; label: string; disabled?: boolean }[]
  labelled?: boolean
}>()
const model = defineModel<Value>({ required: true })
</script>

<template>
  <label class="field select">
    <span :class="{ 'visually-hidden': !labelled }">{{ label }}</span>
    <select v-model="model" class="input" :aria-label="label">
      <option v-for="option in options" :key="option.value" :value="option.value" :disabled="option.disabled">
        {{ option.label }}
      </option>
    </select>
    <AppIcon class="muted chevron" name="chevron-down" :size="12" />
  </label>
</template>

<style scoped>
.select {
  position: relative;
}
select {
  width: 100%;
  padding-right: 22px;
  appearance: none;
  font-size: var(--text-sm);
  text-overflow: ellipsis;
  cursor: pointer;
}
.chevron {
  position: absolute;
  right: 7px;
  bottom: calc(var(--control-height) / 2 - 6px);
  pointer-events: none;
}
</style>
