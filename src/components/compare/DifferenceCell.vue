<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Difference } from '../../logging/analysis/compare/differences'
import ChangeMark from './ChangeMark.vue'
import { formatChange, formatFigure, isMarked, type Unit } from './figures'

const { difference } = defineProps<{ difference: Difference; unit: Unit }>()
const { t } = useI18n()
const explanation = computed(() => {
  const { verdict, p } = difference
  return (
    t(`compare.mark.${verdict}`) +
    (p === null ? '' : p < 0.0001 ? ', p < 0.0001' : `, p = ${p.toPrecision(2)}`)
  )
})
</script>

<template>
  <span v-if="difference.before === null && difference.after === null" class="muted">–</span>
  <span v-else class="cell" :class="{ muted: !isMarked(difference) }" :title="explanation">
    <ChangeMark v-if="isMarked(difference)" :better="difference.verdict === 'better'">
      {{ formatChange(difference, unit) }}
    </ChangeMark>
    <span>{{ formatFigure(difference.before, unit) }} → {{ formatFigure(difference.after, unit) }}</span>
  </span>
</template>

<style scoped>
.cell {
  display: inline-flex;
  align-items: center;
  gap: var(--space-2);
}
</style>
