<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { formatDuration } from '../../ui/format'

const LABEL_PX = 64

const { length } = defineProps<{ length: number }>()
const { width } = useElementSize(useTemplateRef('axis'))

const ticks = computed(() => {
  if (width.value < LABEL_PX || !(length > 0)) return []
  const least = (length * LABEL_PX) / width.value
  const power = 10 ** Math.floor(Math.log10(least))
  const step = ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power
  return Array.from({ length: Math.floor((length - least * 0.85) / step) + 1 }, (_, index) => index * step)
})
</script>

<template>
  <span ref="axis" class="axis num" aria-hidden="true">
    <span v-for="tick in ticks" :key="tick" :style="{ left: `${(tick / length) * 100}%` }">
      {{ ticks.length > 1 ? formatDuration(tick) : `0 – ${formatDuration(length)}` }}
    </span>
  </span>
</template>

<style scoped>
.axis {
  position: relative;
  display: block;
  height: 16px;
  color: var(--text-muted);
  font-size: var(--text-xs);
  font-weight: 400;
}
.axis > span {
  position: absolute;
  padding-left: var(--space-1);
  border-left: 1px solid var(--border-strong);
}
</style>
