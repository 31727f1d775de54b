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
import type { Overview } from '../logging/analysis/overview/overview'
import { useLoggerStore } from '../stores/logger'
import { useOverviewStore } from '../stores/overview'
import { useUrlStore } from '../stores/url'
import { formatCount, formatDuration, formatPercent, joinSentences, nameOf } from '../ui/format'
import { longestStage, recordedStages } from '../ui/stages'
import { useSteady } from '../ui/steady'
import GettingStarted from './shell/GettingStarted.vue'

const AIMING_MS = 2000

const { t } = useI18n()
const store = useOverviewStore()
const logger = useLoggerStore()
const url = useUrlStore()

// A list stands still for someone who is aiming at a row, but not under a pointer that was left there.
const aiming = refAutoReset<'inFlight' | 'slowest' | null>(null, AIMING_MS)
const slowestRows = useSteady(
  () => store.summary.data?.slowest ?? [],
  () => aiming.value === 'slowest',
)
const unfinished = useSteady(
  () => store.inFlight.data?.rows ?? [],
  () => aiming.value === 'inFlight',
)
const stages = computed(() => recordedStages(store.summary.data?.averageStages ?? null, logger.recording))
const inFlight = computed(() => store.inFlight.data)
const showsNow = computed(() => logger.live || unfinished.value.length > 0)

function answer({ totals: { committed, failed }, slowest: [slowest] }: Overview): string {
  if (committed + failed === 0) return t('overview.answer.nothing')
  const longest = longestStage(stages.value)
  return joinSentences([
    failed > 0
      ? t('overview.answer.failed', { rate: formatPercent(failed / (committed + failed)) })
      : t('overview.answer.noneFailed'),
    longest &&
      t('overview.answer.stage', {
        share: formatPercent(longest.share),
        stage: nameOf('stage', longest.stage),
      }),
    t('overview.answer.slowest', { type: slowest.type, duration: formatDuration(slowest.duration) }),
  ])
}
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <GettingStarted v-if="data.totals.events === 0 && !url.range" />
      <template v-else>
        <div class="summary">
          <p class="lead">{{ answer(data) }}</p>
          <RecordingTotals
            :totals="data.totals"
            :knows-rollbacks="!(logger.imported && data.missing.includes('optimistic'))"
          />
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
              @pointermove="aiming = unfinished.length > 0 ? 'inFlight' : null"
              @pointerleave="aiming = null"
              @focusin="aiming = 'inFlight'"
            >
              <InFlightTable
                v-if="unfinished.length > 0"
                :rows="unfinished"
                :selected="url.instruction"
                @open="url.openInstruction"
              />
              <EmptyState
                v-else
                :title="t(url.range ? 'overview.inFlight.noneOfRange' : 'overview.inFlight.none')"
              />
            </div>
          </PanelCard>
        </template>

        <PanelCard class="span-6" :title="t('overview.slowest')" flush>
          <template #actions>
            <QueryLink query="" sort="-duration">{{ t('common.viewAll') }}</QueryLink>
          </template>
          <div
            class="five-rows"
            @pointermove="aiming = slowestRows.length > 0 ? 'slowest' : null"
            @pointerleave="aiming = null"
            @focusin="aiming = 'slowest'"
          >
            <SlowestTable
              v-if="slowestRows.length > 0"
              :rows="slowestRows"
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
          <StageBreakdown v-if="stages" :stages="stages" />
          <EmptyState
            v-else
            :not-in-file="logger.imported && (data.averageStages !== null || data.missing.includes('stages'))"
          />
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
