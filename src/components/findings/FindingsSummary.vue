<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import { RouterLink, useRoute } from 'vue-router'
import type { FindingsReport } from '../../logging/analysis/findings/report'
import { formatCount } from '../../ui/format'
import { sharedParameters } from '../../ui/locations'
import AppIcon from '../kit/AppIcon.vue'
import { formatFacts, leadOf, toneOf } from './wording'

const MOST_SHOWN = 4

/** The most harmful groups in a line each, for the overview. */
defineProps<{ report: FindingsReport }>()
const { t } = useI18n()
const route = useRoute()
</script>

<template>
  <ul v-if="report.groups.length > 0">
    <li v-for="{ key, kind, variant, count, examples } in report.groups.slice(0, MOST_SHOWN)" :key="key">
      <RouterLink :to="{ name: 'findings', query: { ...sharedParameters(route.query), finding: key } }">
        <AppIcon name="warning" :style="{ color: `var(--${toneOf(kind)})` }" />
        <strong>{{ t(`findings.kind.${kind}`) }}</strong>
        <span class="muted truncate">{{
          t(`findings.sentence.${variant}`, formatFacts(examples[0].facts))
        }}</span>
        <span class="num">{{ t('findings.times', { count: formatCount(count) }) }}</span>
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
  height: 30px;
  padding: 0 var(--space-4);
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
.truncate {
  flex: 1;
}
p {
  padding: 0 var(--space-4) var(--space-3);
}
</style>
