<script setup lang="ts">
import { computed } from 'vue'
import type { RequestGap } from '../../analysis/network/request-spans'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import TimeBar from '../kit/TimeBar.vue'
import WaterfallLine from '../kit/WaterfallLine.vue'
import { placeName } from './requests'

/** One line of a waterfall for time in no phase. All its gaps have one cause. */
const { gaps } = defineProps<{ gaps: readonly RequestGap[]; axis: TimeRange }>()
const time = computed(() => gaps.reduce((sum, { start, end }) => sum + end - start, 0))
</script>

<template>
  <WaterfallLine v-if="gaps.length > 0" :figure="formatDuration(time)">
    <template #name
      ><span class="muted small truncate" :title="placeName(gaps[0].cause)">{{
        placeName(gaps[0].cause)
      }}</span></template
    >
    <TimeBar v-for="gap in gaps" :key="gap.start" class="gap" :axis="axis" :of="gap" />
  </WaterfallLine>
</template>

<style scoped>
.gap {
  border: 1px dashed var(--text-muted);
  border-radius: 2px;
}
</style>
