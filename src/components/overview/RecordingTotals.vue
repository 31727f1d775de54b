<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Totals } from '../../logging/analysis/overview/overview'
import { formatCount } from '../../ui/format'
import QueryLink from '../kit/QueryLink.vue'

const QUERIES: [keyof Totals, string][] = [
  ['events', ''],
  ['instructions', ''],
  ['committed', 'status:committed'],
  ['failed', 'status:failed'],
  ['cancelled', 'status:cancelled'],
  ['unfinished', 'status:inflight,interrupted -status:partial'],
  ['rolledBack', 'rolledback:true'],
  ['partial', 'status:partial'],
]

const props = defineProps<{ totals: Totals; knowsRollbacks: boolean }>()
const { t } = useI18n()
const shown = computed(() =>
  QUERIES.filter(([key]) =>
    key === 'partial' ? props.totals.partial > 0 : key !== 'rolledBack' || props.knowsRollbacks,
  ),
)
</script>

<template>
  <ul class="totals" :aria-label="t('overview.totalsLabel')">
    <li v-for="[key, query] in shown" :key="key">
      <QueryLink :query="query" :events="key === 'events'" plain>
        <strong class="num">{{ formatCount(totals[key]) }}</strong>
        {{ ' ' }}
        <span class="muted">{{ t(`overview.totals.${key}`) }}</span>
      </QueryLink>
    </li>
  </ul>
</template>

<style scoped>
.totals {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-1) var(--space-4);
}
strong {
  font-weight: 600;
}
</style>
