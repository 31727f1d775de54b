<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, useRoute } from 'vue-router'
import type { FindingGroup, FindingsReport } from '../../checks/report'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import { groupLocation } from './present'
import SeverityIcon from './SeverityIcon.vue'

const OUTCOMES = { fully: 'clean', partly: 'partly', no: 'notChecked' }
const OF_PIPELINES = ['convoy', 'duplicate-execution']

const props = defineProps<{
  checks: FindingsReport['checks']
  groups: readonly FindingGroup[]
  pending?: boolean
  pipeline: boolean
}>()
const route = useRoute()
const rows = computed(() =>
  props.checks
    .filter(
      ({ kind, ran, count }) =>
        props.pipeline || !OF_PIPELINES.includes(kind) || ran !== 'fully' || count > 0,
    )
    .map((check) => ({ check, group: props.groups.find(({ kind }) => kind === check.kind) })),
)
</script>

<template>
  <ul>
    <li v-for="{ check, group } in rows" :key="check.kind">
      <SeverityIcon v-if="group" :severity="group.severity" />
      <AppIcon v-else-if="pending || check.ran !== 'fully'" name="help" class="muted" />
      <AppIcon v-else name="check" class="clean" />
      <RouterLink v-if="group" class="name" :to="groupLocation(route.query, group.key)" replace>
        {{ t(`findings.kind.${check.kind}`) }}
      </RouterLink>
      <span v-else class="name">{{ t(`findings.kind.${check.kind}`) }}</span>
      <strong v-if="check.count > 0" class="num">{{ formatCount(check.count) }}</strong>
      <span v-else class="muted small">{{
        t(`findings.${pending ? 'lead.checking' : OUTCOMES[check.ran]}`)
      }}</span>
      <p class="muted small">
        {{ t(`findings.meaning.${check.kind}`) }}
        <span v-if="check.missing" class="missing">{{ t(`findings.missing.${check.missing}`) }}</span>
      </p>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr));
}
li {
  align-content: start;
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 0 var(--space-2);
  padding: var(--space-2) var(--space-4);
  border-top: 1px solid var(--border);
}
.name {
  font-weight: 500;
}
.clean {
  color: var(--success);
}
p {
  grid-column: 2 / -1;
}
.missing {
  color: var(--text);
}
</style>
