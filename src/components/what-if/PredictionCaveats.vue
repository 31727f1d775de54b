<script setup lang="ts">
import { computed } from 'vue'
import { I18nT } from 'vue-i18n'
import type { Prediction } from '../../analysis/what-if/predict'
import { formatCount, formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import AppNotice from '../kit/AppNotice.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import QueryLink from '../kit/QueryLink.vue'

/** The noise of timers and clocks in a real recording stays below both limits. */
const NOTABLE_SHARE = 0.05
const NOTABLE_MS = 1

const props = defineProps<{ prediction: Prediction }>()

const drift = computed(() => {
  const [recorded, replayed] = [props.prediction.recorded.p95 ?? 0, props.prediction.before.p95 ?? 0]
  if (Math.abs(replayed - recorded) <= Math.max(NOTABLE_MS, NOTABLE_SHARE * recorded)) return undefined
  return t('what-if.drift', { recorded: formatDuration(recorded), replayed: formatDuration(replayed) })
})
</script>

<template>
  <AppNotice v-if="prediction.races.count" tone="warning">
    <strong>{{ t('what-if.races.title') }}</strong>
    {{ counted('what-if.races.count', prediction.races.count) }}
    <ul class="examples small">
      <li v-for="{ resource, count, example } in prediction.races.resources" :key="resource">
        <I18nT keypath="what-if.races.example" scope="global">
          <template #resource>
            <QueryLink :query="term('resource', resource)">{{ resource }}</QueryLink>
          </template>
          <template #count>{{ formatCount(count) }}</template>
          <template #first><InstructionLink v-bind="example[0]" /></template>
          <template #second><InstructionLink v-bind="example[1]" /></template>
        </I18nT>
      </li>
    </ul>
  </AppNotice>
  <AppNotice v-else-if="prediction.unordersWrites" tone="warning">{{
    t('what-if.races.possible')
  }}</AppNotice>
  <AppNotice v-if="prediction.droppedWrites" tone="warning">{{
    counted('what-if.dropped', prediction.droppedWrites)
  }}</AppNotice>
  <AppNotice v-if="drift">{{ drift }}</AppNotice>
  <p class="muted small">
    {{ t('what-if.assumption') }}
    <template v-if="prediction.estimated">{{ counted('what-if.estimated', prediction.estimated) }}</template>
  </p>
</template>

<style scoped>
.examples {
  margin-top: var(--space-1);
  overflow-wrap: anywhere;
}
.examples a {
  text-decoration: underline;
  text-underline-offset: 2px;
}
</style>
