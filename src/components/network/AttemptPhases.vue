<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { AttemptWaterfall } from '../../analysis/network/request-trace'
import type { TimeRange } from '../../recording/scope'
import { formatCount, formatDuration, nameOf } from '../../ui/format'
import { phaseColor } from '../../ui/theme'
import AppBadge from '../kit/AppBadge.vue'
import ColorLegend from '../kit/ColorLegend.vue'
import RequestOutcome from './RequestOutcome.vue'
import { phasesOf, sourceName } from './requests'
import SpanTrack from './SpanTrack.vue'

const { attempt, numbered } = defineProps<{ attempt: AttemptWaterfall; axis: TimeRange; numbered: boolean }>()
const { t } = useI18n()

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
    <div v-for="{ phase, spans, time } in phases" :key="phase" class="waterfall-line">
      <span
        v-if="phase === 'DISPATCH' && attempt.source === 'measured'"
        class="name small"
        :title="t('network.mainThreadHint')"
      >
        <span class="swatch" :style="{ background: phaseColor(phase) }" /> {{ t('network.mainThread') }}
      </span>
      <ColorLegend v-else class="name" kind="phase" :only="[phase]" />
      <SpanTrack class="spans" :spans="spans" :axis="axis" :until="attempt.end" />
      <span class="num small"
        >{{ spans.some(({ end }) => end === null) ? '≥ ' : '' }}{{ formatDuration(time) }}</span
      >
    </div>
    <p v-if="ending" class="small" :class="attempt.outcome === 'failed' ? 'danger' : 'muted'">{{ ending }}</p>
    <p v-if="attempt.omittedSpans > 0" class="small muted">
      {{ t('network.omittedSpans', { count: formatCount(attempt.omittedSpans) }) }}
    </p>
  </div>
</template>

<style scoped>
.attempt {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 2px;
  overflow-wrap: anywhere;
}
.row {
  margin-bottom: 2px;
}
strong {
  font-weight: 500;
}
.name {
  overflow: hidden;
  white-space: nowrap;
}
.spans {
  height: 10px;
}
</style>
