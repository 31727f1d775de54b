<script setup lang="ts">
import { computed } from 'vue'
import type { RequestTrace } from '../../analysis/network/request-trace'
import { formatBytes, formatCount, formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppNotice from '../kit/AppNotice.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import WaterfallLine from '../kit/WaterfallLine.vue'
import AttemptPhases from './AttemptPhases.vue'
import GapLine from './GapLine.vue'
import RequestOutcome from './RequestOutcome.vue'
import { extentOf, formatLength, placeName, requestLabel } from './requests'

const { requests, total = 0 } = defineProps<{ requests: readonly RequestTrace[]; total?: number }>()

const axis = computed(() => extentOf(requests))
const attempts = computed(() => requests.flatMap((request) => request.attempts))
const hiding = computed(() => attempts.value.find(({ timingHidden }) => timingHidden))
const sendUnseen = computed(() =>
  attempts.value.some(
    ({ source, spans }) => source === 'measured' && spans.every(({ phase }) => phase !== 'SEND'),
  ),
)
</script>

<template>
  <div class="stack">
    <p v-if="total > requests.length" class="muted small">
      {{ t('network.slowestOf', { shown: requests.length, total: formatCount(total) }) }}
    </p>
    <div v-for="(request, index) in requests" :key="index" class="stack tight">
      <div class="inline">
        <span class="mono truncate" :title="request.url ?? undefined">{{ requestLabel(request) }}</span>
        <RequestOutcome :outcome="request.outcome" :status="request.status" />
        <span v-if="request.size !== null" class="muted small num">{{ formatBytes(request.size) }}</span>
        <strong class="num small">{{ formatLength(request) }}</strong>
      </div>
      <p v-if="request.current" class="small">
        {{
          t('network.nowIn', {
            phase: placeName(request.current.phase),
            time: formatDuration(request.end - request.current.since),
          })
        }}
      </p>
      <template v-for="attempt in request.attempts" :key="attempt.number">
        <GapLine :gaps="request.gaps.filter(({ before }) => before === attempt.number)" :axis="axis" />
        <AttemptPhases :attempt="attempt" :axis="axis" :numbered="request.attemptCount > 1" />
      </template>
      <GapLine
        v-for="cause in ['PROVOKED', 'UNTRACED']"
        :key="cause"
        :gaps="request.gaps.filter((gap) => gap.cause === cause)"
        :axis="axis"
      />
      <WaterfallLine v-if="request.attempts.length > 0"
        ><TimeAxis :length="axis.end - axis.start"
      /></WaterfallLine>
      <p v-else-if="!request.current" class="muted small">{{ request.error ?? t('network.noPhases') }}</p>
    </div>
    <AppNotice v-if="hiding">{{ t('network.hidden', { origin: hiding.origin ?? '' }) }}</AppNotice>
    <p v-else-if="sendUnseen" class="muted small">{{ t('network.sendUnseen') }}</p>
  </div>
</template>

<style scoped>
strong {
  margin-left: auto;
}
</style>
