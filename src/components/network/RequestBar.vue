<script setup lang="ts">
import { computed } from 'vue'
import type { RequestTrace } from '../../analysis/network/request-trace'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { placeIn } from '../../ui/time-window'
import { phasesOf } from './requests'
import SpanTrack from './SpanTrack.vue'

const { request } = defineProps<{ request: RequestTrace; axis: TimeRange }>()
const description = computed(
  () =>
    request.attempts
      .flatMap(phasesOf)
      .map(({ phase, time }) => `${nameOf('phase', phase)} ${formatDuration(time)}`)
      .join(', ') || t('network.noPhases'),
)
</script>

<template>
  <span
    class="request"
    :class="{ several: request.attempts.length > 1 }"
    role="img"
    :aria-label="description"
  >
    <span
      class="whole"
      :class="{ only: request.attempts.every(({ spans }) => spans.length === 0) }"
      :style="placeIn(axis, request.start, request.end)"
    />
    <SpanTrack
      v-for="attempt in request.attempts"
      :key="attempt.number"
      :spans="attempt.spans"
      :axis="axis"
      :until="attempt.end"
    />
  </span>
</template>

<style scoped>
.request {
  position: relative;
  display: grid;
  gap: 1px;
  height: 12px;
}
.several {
  height: 20px;
}
.whole {
  position: absolute;
  top: calc(50% - 1px);
  min-width: 2px;
  height: 2px;
  background: var(--border-strong);
}
.only {
  top: 0;
  height: 100%;
}
</style>
