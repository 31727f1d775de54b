<script setup lang="ts">
import { computed, ref } from 'vue'
import type { RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatPercent, formatTime, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { useSteady } from '../../ui/steady'
import { reasonColor } from '../../ui/theme'
import { formatStep } from '../../ui/time-axis'
import BarList from '../kit/BarList.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import PanelCard from '../kit/PanelCard.vue'
import OptimisticDiff from './OptimisticDiff.vue'
import { rolledBack } from './queries'
import RollbackRateChart from './RollbackRateChart.vue'
import RollbackTypeTable from './RollbackTypeTable.vue'

const props = defineProps<{ summary: RollbackSummary }>()
const emit = defineEmits<{ query: [text: string] }>()

const pointedAt = ref(false)
const holding = {
  pointerenter: () => (pointedAt.value = true),
  pointerleave: () => (pointedAt.value = false),
}
const steady = useSteady(
  () => props.summary,
  () => pointedAt.value,
)
const reasons = computed(() =>
  steady.value.reasons.map(({ reason, count }) => ({
    label: nameOf('reason', reason),
    value: count,
    text: `${formatCount(count)} · ${formatPercent(count / steady.value.rollbacks)}`,
    query: rolledBack({ reason }),
    color: reasonColor(reason),
  })),
)
</script>

<template>
  <PanelCard :class="{ 'span-6': steady.example }" :title="t('rollbacks.byType')" flush v-on="holding">
    <RollbackTypeTable :types="steady.types" />
  </PanelCard>
  <template v-if="steady.example">
    <PanelCard
      class="span-6"
      :title="t('rollbacks.overTime')"
      :hint="t('rollbacks.perStep', { step: formatStep(summary.overTime.step) })"
    >
      <RollbackRateChart :over-time="summary.overTime" @query="emit('query', $event)" />
    </PanelCard>
    <PanelCard
      class="span-6"
      :title="t('rollbacks.diff.label')"
      :hint="t('rollbacks.exampleHint')"
      v-on="holding"
    >
      <div class="stack">
        <p class="example">
          <InstructionLink :id="steady.example.instructionId" :type="steady.example.instructionType" />
          <span class="muted num"> · {{ formatTime(steady.example.rolledBackAt) }} · </span>
          {{ steady.example.error ?? nameOf('reason', steady.example.reason) }}
        </p>
        <OptimisticDiff v-if="steady.example.change" :change="steady.example.change" />
      </div>
    </PanelCard>
    <PanelCard class="span-6" :title="t('rollbacks.reasons')" v-on="holding">
      <BarList :max="steady.rollbacks" :items="reasons" />
    </PanelCard>
  </template>
</template>

<style scoped>
.example {
  overflow-wrap: anywhere;
}
</style>
