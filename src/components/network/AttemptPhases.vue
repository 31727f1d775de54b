<script setup lang="ts">
import { computed } from 'vue'
import type { AttemptWaterfall } from '../../analysis/network/request-trace'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import WaterfallLine from '../kit/WaterfallLine.vue'
import RequestOutcome from './RequestOutcome.vue'
import { mainThreadEntry, phasesOf, sourceName } from './requests'
import SpanTrack from './SpanTrack.vue'

const { attempt, numbered } = defineProps<{ attempt: AttemptWaterfall; axis: TimeRange; numbered: boolean }>()

const phases = computed(() => phasesOf(attempt))
const facts = computed(() => {
  const { protocol, reusedConnection, generation } = attempt
  return [
    protocol,
    reusedConnection !== null && t(reusedConnection ? 'network.reusedConnection' : 'network.newConnection'),
    numbered && generation && t('network.generation', { generation }),
  ].filter(Boolean)
})
const ending = computed(() => {
  const { outcome, failedPhase, error } = attempt
  if (['leak', 'incomplete', 'interrupted'].includes(outcome)) return t(`network.explain.${outcome}`)
  if (failedPhase === null) return error
  const where = t(outcome === 'failed' ? 'network.failedIn' : 'network.cancelledIn', {
    phase: nameOf('phase', failedPhase),
  })
  return error === null ? where : `${where}: ${error}`
})
</script>

<template>
  <div class="attempt" role="group" :aria-label="t('network.attempt', { number: attempt.number })">
    <div class="row small">
      <template v-if="numbered">
        <strong>{{ t('network.attempt', { number: attempt.number }) }}</strong>
        <RequestOutcome :outcome="attempt.outcome" />
      </template>
      <span v-if="facts.length > 0" class="muted">{{ facts.join(' · ') }}</span>
      <AppBadge v-if="attempt.source">
        {{ sourceName(attempt.source) }}
      </AppBadge>
    </div>
    <WaterfallLine
      v-for="{ phase, spans, time } in phases"
      :key="phase"
      :figure="`${spans.some(({ end }) => end === null) ? '≥ ' : ''}${formatDuration(time)}`"
    >
      <template #name>
        <ColorLegend
          v-if="phase === 'DISPATCH' && attempt.source === 'measured'"
          class="truncate"
          :others="[mainThreadEntry()]"
        />
        <ColorLegend v-else class="truncate" kind="phase" :only="[phase]" />
      </template>
      <SpanTrack :spans="spans" :axis="axis" :until="attempt.end" />
    </WaterfallLine>
    <p v-if="ending" class="small" :class="attempt.outcome === 'failed' ? 'danger' : 'muted'">{{ ending }}</p>
    <p v-if="attempt.omittedSpans > 0" class="small muted">
      {{ counted('network.omittedSpans', attempt.omittedSpans) }}
    </p>
  </div>
</template>

<style scoped>
.attempt {
  overflow-wrap: anywhere;
}
.row {
  margin-bottom: 2px;
}
strong {
  font-weight: 500;
}
</style>
