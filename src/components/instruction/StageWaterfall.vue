<script setup lang="ts">
import { computed } from 'vue'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import type { InstructionBar } from '../../analysis/shared/instruction-bar'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stageColor } from '../../ui/theme'
import ColorLegend from '../kit/ColorLegend.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import TimeBar from '../kit/TimeBar.vue'
import WaterfallLine from '../kit/WaterfallLine.vue'
import { axisAround, stagesOfBar } from '../../phrasing/bars'

const { bar, seen } = defineProps<{ bar: InstructionBar; seen: readonly TimedStage[] }>()
const axis = computed(() => axisAround([bar]))

/** A commit goes through every stage, so one that is missing was not recorded. */
const wasReached = (index: number): boolean =>
  bar.status === 'committed' || TIMED_STAGES.slice(index).some((stage) => seen.includes(stage))
</script>

<template>
  <div>
    <WaterfallLine
      v-for="(span, index) in stagesOfBar(bar)"
      :key="span.stage"
      :figure="seen.includes(span.stage) ? formatDuration(span.end - span.start) : undefined"
    >
      <template #name><ColorLegend kind="stage" :only="[span.stage]" /></template>
      <span v-if="!seen.includes(span.stage)" class="muted small">{{
        t(wasReached(index) ? 'instruction.notRecorded' : 'instruction.notReached')
      }}</span>
      <TimeBar v-else-if="span.end > span.start" :axis="axis" :of="span" :color="stageColor(span.stage)" />
    </WaterfallLine>
    <WaterfallLine><TimeAxis :length="axis.end - axis.start" /></WaterfallLine>
  </div>
</template>
