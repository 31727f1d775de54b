<script setup lang="ts">
import type { InstructionBar } from '../../analysis/shared/instruction-bar'
import { stagesOfBar } from '../../phrasing/bars'
import type { TimeRange } from '../../recording/scope'
import { formatDuration, nameOf } from '../../ui/format'
import { stageColor } from '../../ui/theme'
import TimeBar from '../kit/TimeBar.vue'

defineProps<{ bar: InstructionBar; axis: TimeRange }>()
</script>

<template>
  <TimeBar
    v-for="span in stagesOfBar(bar).filter(({ start, end }) => end > start)"
    :key="span.stage"
    :axis="axis"
    :of="span"
    :color="stageColor(span.stage)"
    :title="`${nameOf('stage', span.stage)} ${formatDuration(span.end - span.start)}`"
  />
</template>
