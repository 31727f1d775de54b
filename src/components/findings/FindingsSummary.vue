<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import { RouterLink, useRoute } from 'vue-router'
import type { FindingsReport } from '../../logging/analysis/findings/report'
import { formatCount } from '../../ui/format'
import AppIcon from '../kit/AppIcon.vue'
import { formatFacts, groupLocation, leadOf, toneOf } from './present'

const MOST_SHOWN = 4

/** The most harmful groups in a sentence each, for the overview. */
defineProps<{ report: FindingsReport }>()
const { t } = useI18n()
const route = useRoute()
</script>

<template>
  <ul v-if="report.groups.length > 0">
    <li v-for="group in report.groups.slice(0, MOST_SHOWN)" :key="group.key">
      <RouterLink :to="groupLocation(route.query, group)">
        <AppIcon name="warning" :style="{ color: `var(--${toneOf(group.kind)})` }" />
        <strong>{{ t(`findings.kind.${group.kind}`) }}</strong>
        <span class="muted small sentence">
          {{ t(`findings.sentence.${group.variant}`, formatFacts(group.examples[0])) }}
        </span>
        <span class="num">{{ t('findings.times', { count: formatCount(group.count) }) }}</span>
      </RouterLink>
    </li>
  </ul>
  <p v-else class="muted">{{ leadOf(report) }}</p>
</template>

<style scoped>
a {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  min-height: 30px;
  padding: 6px var(--space-4);
  border-top: 1px solid var(--border);
  color: inherit;
  text-decoration: none;
}
a:hover {
  background: var(--surface-hover);
}
strong {
  font-weight: 500;
  white-space: nowrap;
}
.sentence {
  flex: 1;
  overflow-wrap: anywhere;
}
p {
  padding: 0 var(--space-4) var(--space-3);
}
</style>
