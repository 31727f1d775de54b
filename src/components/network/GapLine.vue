<script setup lang="ts">
import { computed } from 'vue'
import type { RequestGap } from '../../analysis/network/request-spans'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import { placeIn, placeName } from './requests'

/** One line of a waterfall for time in no phase. All its gaps have one cause. */
const { gaps } = defineProps<{ gaps: readonly RequestGap[]; axis: TimeRange }>()
const time = computed(() => gaps.reduce((sum, { start, end }) => sum + end - start, 0))
</script>

<template>
  <div v-if="gaps.length > 0" class="waterfall-line">
    <span class="muted small truncate" :title="placeName(gaps[0].cause)">{{ placeName(gaps[0].cause) }}</span>
    <span class="track">
      <span v-for="{ start, end } in gaps" :key="start" :style="placeIn(axis, start, end)" />
    </span>
    <span class="num small">{{ formatDuration(time) }}</span>
  </div>
</template>

<style scoped>
.track {
  position: relative;
  height: 10px;
}
.track > span {
  position: absolute;
  inset-block: 0;
  min-width: 1px;
  border: 1px dashed var(--text-muted);
  border-radius: 2px;
}
</style>
