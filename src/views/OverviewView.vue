<script setup lang="ts">
import { refAutoReset } from '@vueuse/core'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import FindingsSummary from '../components/findings/FindingsSummary.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import PanelLink from '../components/kit/PanelLink.vue'
import QueryLink from '../components/kit/QueryLink.vue'
import InFlightTable from '../components/overview/InFlightTable.vue'
import OverviewRankings from '../components/overview/OverviewRankings.vue'
import PipelineFlow from '../components/overview/PipelineFlow.vue'
import RecordingTotals from '../components/overview/RecordingTotals.vue'
import SlowestTable from '../components/overview/SlowestTable.vue'
import StageBreakdown from '../components/overview/StageBreakdown.vue'
import VitalCards from '../components/overview/VitalCards.vue'
import type { Overview } from '../logging/analysis/overview'
import { useLoggerStore } from '../stores/logger'
import { useOverviewStore } from '../stores/overview'
import { useUrlStore } from '../stores/url'
import { formatCount, formatDuration, formatPercent, nameOf } from '../ui/format'
import { longestStage } from '../ui/stages'
import { useSteady } from '../ui/steady'
import GettingStarted from './shell/GettingStarted.vue'

const AIMING_MS = 2000

const { t } = useI18n()
const store = useOverviewStore()
const logger = useLoggerStore()
const url = useUrlStore()

// The list stands still for someone who is aiming at a row, but not under a pointer that was left there.
const aiming = refAutoReset(false, AIMING_MS)
const unfinished = useSteady(
  () => store.inFlight.data?.rows ?? [],
  () => aiming.value,
)
const inFlight = computed(() => store.inFlight.data)
const showsNow = computed(() => logger.live || unfinished.value.length > 0)

function answer({ totals: { committed, failed }, averageStages, slowest: [slowest] }: Overview): string {
  if (committed + failed === 0) return t('overview.answer.nothing')
  const longest = longestStage(averageStages)
  return [
    failed > 0
      ? t('overview.answer.failed', { rate: formatPercent(failed / (committed + failed)) })
      : t('overview.answer.noneFailed'),
    longest &&
      t('overview.answer.stage', {
        share: formatPercent(longest.share),
        stage: nameOf('stage', longest.stage),
      }),
    t('overview.answer.slowest', { type: slowest.type, duration: formatDuration(slowest.duration) }),
  ]
    .filter(Boolean)
    .join(' ')
}
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <GettingStarted v-if="data.totals.events === 0 && !url.range" />
      <template v-else>
        <div class="summary">
          <p class="lead">{{ answer(data) }}</p>
          <RecordingTotals :totals="data.totals" />
        </div>
        <AppNotice v-if="logger.imported && data.missing.length > 0">
          <strong>{{ t('overview.missing.title') }}</strong>
          {{
            data.missing
              .map((subject) => t(`overview.missing.${subject}`))
              .join(t('overview.missing.separator'))
          }}
        </AppNotice>
        <VitalCards v-if="store.vitals.data" :vitals="store.vitals.data" :imported="logger.imported" />

        <template v-if="inFlight && showsNow">
          <PanelCard :title="t('overview.pipeline')" :hint="t('overview.pipelineHint')">
            <PipelineFlow :stages="inFlight.stages" />
          </PanelCard>
          <PanelCard
            class="span-6"
            :title="t('overview.inFlight.title')"
            :hint="t('overview.inFlight.hint')"
            flush
          >
            <template #actions>
              <QueryLink v-if="inFlight.interrupted > 0" query="status:interrupted">
                {{ t('overview.inFlight.interrupted', { count: formatCount(inFlight.interrupted) }) }}
              </QueryLink>
              <QueryLink class="num" query="status:inflight">
                {{ t('overview.inFlight.total', { count: formatCount(inFlight.total) }) }}
              </QueryLink>
            </template>
            <div
              class="five-rows"
              @pointermove="aiming = unfinished.length > 0"
              @pointerleave="aiming = false"
              @focusin="aiming = true"
            >
              <InFlightTable
                v-if="unfinished.length > 0"
                :rows="unfinished"
                :selected="url.instruction"
                @open="url.openInstruction"
              />
              <EmptyState v-else :title="t('overview.inFlight.none')" />
            </div>
          </PanelCard>
        </template>

        <PanelCard class="span-6" :title="t('overview.slowest')" flush>
          <template #actions>
            <QueryLink query="" sort="-duration">{{ t('common.viewAll') }}</QueryLink>
          </template>
          <div class="five-rows">
            <SlowestTable
              v-if="data.slowest.length > 0"
              :rows="data.slowest"
              :selected="url.instruction"
              @open="url.openInstruction"
            />
            <EmptyState v-else />
          </div>
        </PanelCard>

        <PanelCard class="span-6" :title="t('common.nav.findings')" flush>
          <template #actions>
            <PanelLink panel="findings">{{ t('common.viewAll') }}</PanelLink>
          </template>
          <AnswerState v-slot="{ data: report }" :of="store.findings"
            ><FindingsSummary :report="report"
          /></AnswerState>
        </PanelCard>

        <PanelCard class="span-6" :title="t('overview.breakdown')" :hint="t('overview.breakdownHint')">
          <StageBreakdown v-if="data.averageStages" :stages="data.averageStages" />
          <EmptyState v-else :not-in-file="logger.imported && data.missing.includes('stages')" />
        </PanelCard>
        <OverviewRankings :span="showsNow ? 4 : 6" :overview="data" :imported="logger.imported" />
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.summary {
  display: grid;
  gap: var(--space-1);
  padding: 0 2px var(--space-1);
}
.five-rows {
  height: 182px;
}
strong {
  font-weight: 600;
}
</style>
