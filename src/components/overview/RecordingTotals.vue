<script setup lang="ts">
import { computed } from 'vue'
import type { Overview, Totals } from '../../analysis/overview/overview'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'
import QueryLink from '../kit/QueryLink.vue'

const QUERIES: [keyof Totals, string][] = [
  ['events', ''],
  ['instructions', ''],
  ['committed', 'status:committed'],
  ['failed', 'status:failed'],
  ['cancelled', 'status:cancelled'],
  ['unfinished', 'status:inflight,interrupted'],
  ['rolledBack', 'rolledback:true'],
  ['partial', 'status:partial'],
]

const props = defineProps<{ totals: Totals; kinds: Overview['kinds']; knowsRollbacks: boolean }>()
const shown = computed(() => {
  const { totals, kinds, knowsRollbacks } = props
  const byKind = kinds.map(({ kind, count }) => ({
    count,
    label: t(`overview.kinds.${kind}`, count),
    query: `kind:${kind}`,
    events: false,
  }))
  const isAllKinds =
    kinds.length > 0 && kinds.reduce((sum, { count }) => sum + count, 0) === totals.instructions
  return QUERIES.flatMap(([key, query]) => {
    if (key === 'instructions' && isAllKinds) return byKind
    if (key === 'partial' ? totals.partial === 0 : key === 'rolledBack' && !knowsRollbacks) return []
    // The list behind a figure must leave out what the figure does.
    const whole =
      totals.partial > 0 && key !== 'events' && key !== 'partial' ? `${query} -status:partial`.trim() : query
    return { count: totals[key], label: t(`overview.totals.${key}`), query: whole, events: key === 'events' }
  })
})
</script>

<template>
  <ul class="row totals" :aria-label="t('overview.totalsLabel')">
    <li v-for="{ count, label, query, events } in shown" :key="label">
      <QueryLink :query="query" :events="events" plain>
        <strong class="num">{{ formatCount(count) }}</strong>
        {{ ' ' }}
        <span class="muted">{{ label }}</span>
      </QueryLink>
    </li>
  </ul>
</template>

<style scoped>
.totals {
  gap: var(--space-1) var(--space-4);
}
</style>
