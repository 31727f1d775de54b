<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { FindingsReport } from '../../logging/analysis/findings/report'
import { formatCount } from '../../ui/format'
import AppIcon from '../kit/AppIcon.vue'
import { isUnchecked, toneOf } from './wording'

/** Each kind of fault with how many were found, or what the recording lacks to look for it. */
defineProps<{ checks: FindingsReport['checks'] }>()
const { t } = useI18n()
</script>

<template>
  <ul>
    <li v-for="check in checks" :key="check.kind">
      <AppIcon v-if="check.count > 0" name="warning" :style="{ color: `var(--${toneOf(check.kind)})` }" />
      <AppIcon v-else-if="isUnchecked(check)" name="help" class="muted" />
      <AppIcon v-else name="check" class="clean" />
      <span class="name">{{ t(`findings.kind.${check.kind}`) }}</span>
      <strong v-if="check.count > 0" class="num">{{ formatCount(check.count) }}</strong>
      <span v-else class="muted small">{{
        t(isUnchecked(check) ? 'findings.notChecked' : 'findings.clean')
      }}</span>
      <p class="muted small">
        {{ t(`findings.meaning.${check.kind}`) }}
        <span v-if="check.missing" class="missing">{{ t(`findings.missing.${check.missing}`) }}</span>
      </p>
    </li>
  </ul>
</template>

<style scoped>
li {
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
  display: block;
  color: var(--warning);
}
</style>
