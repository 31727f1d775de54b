<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Difference } from '../../logging/analysis/compare/differences'
import ChangeMark from './ChangeMark.vue'
import { formatChange, formatFigure, isMarked, type Unit } from './figures'

const { difference, unit } = defineProps<{ difference: Difference; unit: Unit }>()
const { t } = useI18n()
/** A figure that reads the same on both sides is said once, which leaves the changes to stand out. */
const figures = computed(() =>
  [...new Set([difference.before, difference.after].map((value) => formatFigure(value, unit)))].join(' → '),
)
const explanation = computed(() => {
  const { verdict, p } = difference
  return (
    t(`compare.mark.${verdict}`) +
    (p === null ? '' : p < 0.0001 ? ', p < 0.0001' : `, p = ${p.toPrecision(2)}`)
  )
})
</script>

<template>
  <span class="cell" :class="{ muted: !isMarked(difference) }" :title="explanation">
    <ChangeMark v-if="isMarked(difference)" :better="difference.verdict === 'better'">
      {{ formatChange(difference, unit) }}
    </ChangeMark>
    <span>{{ figures }}</span>
  </span>
</template>

<style scoped>
.cell {
  display: inline-flex;
  align-items: center;
  gap: var(--space-2);
}
</style>
