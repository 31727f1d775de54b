<script setup lang="ts">
import { computed } from 'vue'

/** A history from zero up, in the current text colour. The line passes over values that are unknown. */
const props = defineProps<{ values: readonly (number | null)[]; max?: number }>()

const points = computed(() => {
  const top = Math.max(props.max ?? 0, ...props.values.map((value) => value ?? 0)) || 1
  const step = 100 / Math.max(1, props.values.length - 1)
  return props.values.flatMap((value, index) =>
    value === null ? [] : [{ x: index * step, y: 31 - (value / top) * 29 }],
  )
})
const line = computed(() => points.value.map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`).join(' '))
</script>

<template>
  <svg class="spark" viewBox="0 0 100 32" preserveAspectRatio="none" aria-hidden="true">
    <template v-if="points.length > 1">
      <polygon :points="`${points[0].x},32 ${line} ${points[points.length - 1].x},32`" />
      <polyline :points="line" />
    </template>
  </svg>
</template>

<style scoped>
.spark {
  display: block;
  width: 100%;
  height: 32px;
}
polygon {
  fill: currentColor;
  opacity: 0.1;
}
polyline {
  fill: none;
  stroke: currentColor;
  stroke-width: 1.5;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
</style>
