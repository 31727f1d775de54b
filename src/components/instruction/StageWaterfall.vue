<script setup lang="ts">
import { computed } from 'vue'
import type { InstructionBar } from '../../logging/analysis/instruction-bar'
import { formatDuration } from '../../ui/format'
import { stageColor } from '../../ui/theme'
import ColorLegend from '../kit/ColorLegend.vue'
import { placeIn } from '../network/requests'
import TimeAxis from '../network/TimeAxis.vue'
import { axisAround, stagesOfBar } from './bars'

const { bar } = defineProps<{ bar: InstructionBar }>()
const axis = computed(() => axisAround([bar]))
</script>

<template>
  <div class="waterfall">
    <template v-for="{ stage, start, end } in stagesOfBar(bar)" :key="stage">
      <ColorLegend kind="stage" :only="[stage]" />
      <span class="track">
        <span v-if="end > start" :style="{ ...placeIn(axis, start, end), background: stageColor(stage) }" />
      </span>
      <span class="num small" :class="{ muted: end === start }">{{ formatDuration(end - start) }}</span>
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
