<script setup lang="ts">
import { computed } from 'vue'
import { TIMED_STAGES } from '../../model/events'
import type { StageTimes } from '../../recording/row'
import { formatDuration, formatPercent, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stageQuery, totalOf } from '../../ui/stages'
import { stageColor } from '../../ui/theme'
import BarList from '../kit/BarList.vue'

const props = defineProps<{ stages: StageTimes }>()

const total = computed(() => totalOf(props.stages) || 1)
const items = computed(() =>
  TIMED_STAGES.map((stage) => ({
    label: nameOf('stage', stage),
    hint: t(`common.stageHint.${stage}`),
    value: props.stages[stage],
    text: `${formatDuration(props.stages[stage])} · ${formatPercent(props.stages[stage] / total.value)}`,
    query: stageQuery(stage),
    color: stageColor(stage),
  })),
)
</script>

<template>
  <BarList :items="items" :max="total" />
</template>
