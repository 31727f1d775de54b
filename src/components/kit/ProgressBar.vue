<script setup lang="ts">
/** `value` runs from 0 to 1; without it the length of the work is unknown. */
defineProps<{ label: string; value?: number }>()
</script>

<template>
  <div
    class="track"
    role="progressbar"
    :aria-label="label"
    :aria-valuenow="value === undefined ? undefined : Math.round(value * 100)"
  >
    <div :class="{ endless: value === undefined }" :style="{ width: `${(value ?? 0.3) * 100}%` }" />
  </div>
</template>

<style scoped>
.track {
  width: 160px;
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--border);
}
.track > div {
  height: 100%;
  border-radius: 2px;
  background: var(--accent);
}
.endless {
  animation: slide 1.2s ease-in-out infinite;
}
@keyframes slide {
  from {
    translate: -100%;
  }
  to {
    translate: 340%;
  }
}
</style>
