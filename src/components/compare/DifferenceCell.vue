<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, type RouteLocationRaw } from 'vue-router'
import type { FigureDifference } from '../../analysis/compare/differences'
import { t } from '../../ui/i18n'
import ChangeMark from './ChangeMark.vue'
import { formatFigure, isMarked, type Unit } from './figures'

const { difference, unit } = defineProps<{
  difference: FigureDifference
  unit: Unit
  locate: (side: number, value: number) => RouteLocationRaw
}>()
/** A figure that reads the same on both sides is shown once, so that the changes stand out. */
const figures = computed(() => {
  const both = [difference.before, difference.after].map((value, side) => ({
    side,
    value,
    text: formatFigure(value, unit),
  }))
  return both[0].text === both[1].text ? both.slice(1) : both
})
const explanation = computed(() => {
  const { verdict, p } = difference
  return (
    t(`compare.mark.${verdict}`) +
    (p === null ? '' : p < 0.0001 ? ', p < 0.0001' : `, p = ${p.toPrecision(2)}`)
  )
})
</script>

<template>
  <span class="cell" :class="{ muted: !isMarked(difference) && !difference.rare }" :title="explanation">
    <ChangeMark v-if="isMarked(difference)" :difference="difference" :unit="unit" />
    <span>
      <template v-for="({ side, value, text }, index) in figures" :key="side">
        {{ index > 0 ? ' → ' : '' }}
        <RouterLink v-if="value" :to="locate(side, value)">{{ text }}</RouterLink>
        <template v-else>{{ text }}</template>
      </template>
    </span>
  </span>
</template>

<style scoped>
.cell {
  display: inline-flex;
  align-items: center;
  gap: var(--space-2);
}
a {
  color: inherit;
}
</style>
