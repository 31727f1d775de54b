<script setup lang="ts">
import { computed } from 'vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppSelect from '../components/kit/AppSelect.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import LeadAnswer from '../components/kit/LeadAnswer.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import ExecutionDensityHeatmap from '../components/performance/ExecutionDensityHeatmap.vue'
import InstructionPerformanceTable from '../components/performance/InstructionPerformanceTable.vue'
import LatencyHistogram from '../components/performance/LatencyHistogram.vue'
import LatencyTrend from '../components/performance/LatencyTrend.vue'
import PipelineStageChart from '../components/performance/PipelineStageChart.vue'
import type { PerformanceReport } from '../analysis/performance/performance-report'
import { FEWEST_FOR_PERCENTILES } from '../model/statistics'
import { usePerformanceStore } from '../stores/performance'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { formatCount, formatDuration, formatPercent, joinSentences, nameOf } from '../ui/format'
import { counted, t } from '../ui/i18n'
import { term } from '../ui/locations'
import { longestStage } from '../ui/stages'
import { formatStep } from '../ui/time-axis'

const NOTABLE_SHARE = 0.3

const store = usePerformanceStore()
const traits = useTraitsStore()
const url = useUrlStore()

const typeOptions = computed(() => {
  const types = new Set([store.type, ...(store.report.data?.types.map(({ type }) => type) ?? [])])
  types.delete('')
  return [
    { value: '', label: t('performance.allTypes') },
    ...[...types].sort().map((type) => ({ value: type, label: type })),
  ]
})

function answer({ tail }: PerformanceReport): string {
  const few =
    tail.count < FEWEST_FOR_PERCENTILES ? [t('performance.fewRuns', { count: tail.count }, tail.count)] : []
  const worst = joinSentences([
    t('performance.worst', { type: tail.type, p95: formatDuration(tail.p95) }),
    ...few,
  ])
  const delay = (['provoked', 'mainThread'] as const).find((cause) => tail[cause] >= NOTABLE_SHARE)
  if (delay) return joinSentences([worst, t(`performance.${delay}`, { share: formatPercent(tail[delay]) })])
  const longest = traits.pipeline && longestStage(tail.stages)
  const { network } = tail
  const where = (share: number, stage: string): string =>
    joinSentences([worst, t('performance.worstStage', { share: formatPercent(share), stage })])
  if (longest) return where(longest.share, nameOf('stage', longest.stage))
  return network && network.share >= NOTABLE_SHARE
    ? where(network.share, nameOf('phase', network.phase))
    : worst
}

function percentiles({ overall: { count, p50, p95, p99 } }: PerformanceReport): string | undefined {
  if (count === 0) return undefined
  return `p50 ${formatDuration(p50)} · p95 ${formatDuration(p95)} · p99 ${formatDuration(p99)} · ${counted('performance.runs', count)}`
}

const hasStages = ({ staged }: PerformanceReport): boolean => traits.pipeline && staged.length > 0

const cutHint = (hint: string, shown: number, total: number): string =>
  shown < total ? `${hint} · ${t('performance.cut', { shown, total: formatCount(total) })}` : hint

function tableHint({ types, typeCount }: PerformanceReport): string {
  if (types.length === typeCount) return t('performance.byTypeHint')
  return t('performance.someTypes', { shown: formatCount(types.length), total: formatCount(typeCount) })
}

function showOfType(text: string): void {
  void url.showQuery(store.type ? `${term('type', store.type)} ${text}` : text)
}
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.report">
      <template v-if="data">
        <LeadAnswer>{{ answer(data) }}</LeadAnswer>
        <PanelCard :title="t('performance.byType')" :hint="tableHint(data)" flush>
          <InstructionPerformanceTable
            :rows="data.types"
            :selected="store.type || undefined"
            :provoked="traits.all?.wasProvoked"
          />
        </PanelCard>
        <PanelCard
          v-if="hasStages(data)"
          class="span-6"
          :title="t('performance.stages')"
          :hint="cutHint(t('performance.stagesHint'), data.staged.length, data.cutFrom.staged)"
        >
          <PipelineStageChart :types="data.staged" @query="url.showQuery" />
        </PanelCard>
        <PanelCard
          :class="{ 'span-6': hasStages(data) }"
          :title="t('performance.histogram')"
          :hint="percentiles(data)"
        >
          <template #actions>
            <AppSelect v-model="store.type" class="type" :label="t('common.type')" :options="typeOptions" />
          </template>
          <LatencyHistogram v-if="data.overall.count > 0" :bins="data.histogram" @query="showOfType" />
          <EmptyState v-else />
        </PanelCard>
        <PanelCard
          class="span-6"
          :title="t('performance.density')"
          :hint="
            cutHint(
              t('performance.densityHint', { step: formatStep(data.buckets.step) }),
              data.density.length,
              data.cutFrom.density,
            )
          "
        >
          <ExecutionDensityHeatmap :buckets="data.buckets" :density="data.density" @query="url.showQuery" />
        </PanelCard>
        <PanelCard
          class="span-6"
          :title="t('performance.trend')"
          :hint="store.type || t('performance.allTypes')"
        >
          <LatencyTrend
            v-if="data.overall.count > 0"
            :key="`${url.range?.start} ${url.range?.end}`"
            :buckets="data.buckets"
            :trend="data.trend"
            @query="showOfType"
          />
          <EmptyState v-else />
        </PanelCard>
      </template>
      <PanelCard v-else :title="t('performance.byType')">
        <EmptyState :hint="traits.all?.instructions ? t('performance.noneWhole') : undefined"
      /></PanelCard>
    </AnswerState>
  </div>
</template>

<style scoped>
.type {
  width: 112px;
}
</style>
