<script setup lang="ts">
import AppIcon from './AppIcon.vue'

defineProps<{ label: string; direction?: 'ascending' | 'descending' }>()
</script>

<template>
  <button type="button" class="sort" :class="{ active: direction }">
    {{ label }}
    <AppIcon v-if="direction" :name="direction === 'ascending' ? 'arrow-up' : 'arrow-down'" :size="11" />
  </button>
</template>

<style scoped>
.sort {
  display: inline-flex;
  align-items: center;
  gap: 2px;
  height: 24px;
}
.sort:hover,
.active {
  color: var(--text);
}
</style>
