<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import type { InstructionBar } from '../../analysis/shared/instruction-bar'
import { formatDuration } from '../../ui/format'
import { stageColor } from '../../ui/theme'
import ColorLegend from '../kit/ColorLegend.vue'
import { placeIn } from '../network/requests'
import TimeAxis from '../network/TimeAxis.vue'
import { axisAround, stagesOfBar } from '../../phrasing/bars'

const { bar, seen } = defineProps<{ bar: InstructionBar; seen: readonly TimedStage[] }>()
const { t } = useI18n()
const axis = computed(() => axisAround([bar]))

/** A commit goes through every stage, so one that is missing was not recorded. */
const wasReached = (index: number): boolean =>
  bar.status === 'committed' || TIMED_STAGES.slice(index).some((stage) => seen.includes(stage))
</script>

<template>
  <div class="waterfall">
    <template v-for="({ stage, start, end }, index) in stagesOfBar(bar)" :key="stage">
      <ColorLegend kind="stage" :only="[stage]" />
      <span v-if="!seen.includes(stage)" class="unseen muted small">{{
        t(wasReached(index) ? 'instruction.notRecorded' : 'instruction.notReached')
      }}</span>
      <template v-else
        ><span class="track">
          <span v-if="end > start" :style="{ ...placeIn(axis, start, end), background: stageColor(stage) }" />
        </span>
        <span class="num small" :class="{ muted: end === start }">{{
          formatDuration(end - start)
        }}</span></template
      >
    </template>
    <span /><TimeAxis :length="axis.end - axis.start" />
  </div>
</template>

<style scoped>
.waterfall {
  display: grid;
  grid-template-columns: 84px minmax(0, 1fr) 68px;
  align-items: center;
  gap: var(--space-1) var(--space-2);
}
.small {
  text-align: right;
}
.unseen {
  grid-column: span 2;
}
.track {
  position: relative;
  height: 10px;
}
.track > span {
  position: absolute;
  min-width: 1px;
  height: 100%;
}
</style>
