<script setup lang="ts">
import { ICONS, type IconName } from './icons'

const { name, size = 14 } = defineProps<{ name: IconName; size?: number }>()
</script>

<template>
  <svg class="icon" viewBox="0 0 16 16" :width="size" :height="size" aria-hidden="true">
    <path :d="ICONS[name]" />
  </svg>
</template>

<style scoped>
.icon {
  flex: none;
  fill: none;
  stroke: currentColor;
  stroke-width: 1.5;
  stroke-linecap: round;
  stroke-linejoin: round;
  vertical-align: -2px;
}
</style>
