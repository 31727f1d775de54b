<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import CoverageNotice from '../components/findings/CoverageNotice.vue'
import FindingsSummary from '../components/findings/FindingsSummary.vue'
import SentenceText from '../components/instruction/SentenceText.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import PanelLink from '../components/kit/PanelLink.vue'
import QueryLink from '../components/kit/QueryLink.vue'
import { stateOfThings } from '../components/overview/answer'
import InFlightTable from '../components/overview/InFlightTable.vue'
import LatestStories from '../components/overview/LatestStories.vue'
import OverviewRankings from '../components/overview/OverviewRankings.vue'
import PipelineFlow from '../components/overview/PipelineFlow.vue'
import RecordingTotals from '../components/overview/RecordingTotals.vue'
import SlowestTable from '../components/overview/SlowestTable.vue'
import StageBreakdown from '../components/overview/StageBreakdown.vue'
import SteadyRows from '../components/overview/SteadyRows.vue'
import VitalCards from '../components/overview/VitalCards.vue'
import { useLoggerStore } from '../stores/logger'
import { useOverviewStore } from '../stores/overview'
import { useProvokeStore } from '../stores/provoke'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { counted, t } from '../ui/i18n'
import { storyLocation } from '../ui/locations'
import { recordedStages } from '../ui/stages'
import GalleryOffer from './shell/GalleryOffer.vue'
import GettingStarted from './shell/GettingStarted.vue'

const route = useRoute()
const router = useRouter()
const store = useOverviewStore()
const logger = useLoggerStore()
const traits = useTraitsStore()
const url = useUrlStore()
const provoke = useProvokeStore()

const stages = computed(() =>
  traits.pipeline ? recordedStages(store.summary.data?.averageStages ?? null, logger.recording) : null,
)
const inFlight = computed(() => store.inFlight.data)
const provokable = computed(
  () =>
    provoke.offered && !provoke.settings && logger.live && !logger.recording?.device && traits.all?.requests,
)
const showsNow = computed(() => logger.live || (inFlight.value?.rows.length ?? 0) > 0)
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <GettingStarted v-if="data.totals.events === 0 && !url.range" />
      <template v-else>
        <GalleryOffer v-if="logger.recording?.simulated" />
        <AnswerState v-if="store.findings.error !== undefined" :of="store.findings" />
        <FindingsSummary
          v-else
          :report="store.findings.data"
          :provokable="provokable"
          @provoke="provoke.editing = true"
        />
        <CoverageNotice v-if="traits.all" :coverage="traits.all.coverage" />
        <div class="summary">
          <p class="lead"><SentenceText :of="stateOfThings(data, inFlight?.rows ?? [], stages)" /></p>
          <RecordingTotals
            :totals="data.totals"
            :kinds="data.kinds"
            :knows-rollbacks="!(logger.imported && data.missing.includes('optimistic'))"
          />
        </div>
        <AppNotice v-if="logger.imported && data.missing.length > 0 && traits.all?.roots === false">
          <strong>{{ t('overview.missing.title') }}</strong>
          {{
            data.missing
              .map((subject) => t(`overview.missing.${subject}`))
              .join(t('overview.missing.separator'))
          }}
        </AppNotice>
        <VitalCards
          v-if="store.vitals.data"
          :vitals="store.vitals.data"
          :provoked="traits.all?.wasProvoked"
          :imported="logger.imported"
          :pipeline="traits.pipeline"
        />
        <PanelCard
          v-if="inFlight && showsNow && traits.pipeline"
          :title="t('overview.pipeline')"
          :hint="t('overview.pipelineHint')"
        >
          <PipelineFlow :stages="inFlight.stages" />
        </PanelCard>

        <div class="cards">
          <PanelCard v-if="traits.all?.roots" :title="t('overview.stories')" flush>
            <template #actions
              ><PanelLink panel="stories">{{ t('common.viewAll') }}</PanelLink></template
            >
            <SteadyRows :rows="store.stories.data?.rows ?? []">
              <template #default="{ rows }">
                <LatestStories
                  :rows="rows"
                  :blamed="store.blamed.data"
                  @open="router.push(storyLocation(route.query, $event))"
                />
              </template>
              <template #empty><EmptyState /></template>
            </SteadyRows>
          </PanelCard>

          <PanelCard
            v-if="inFlight && showsNow"
            :title="t('overview.inFlight.title')"
            :hint="t('overview.inFlight.hint')"
            flush
          >
            <template #actions>
              <QueryLink v-if="inFlight.interrupted > 0" query="status:interrupted">
                {{ counted('overview.inFlight.interrupted', inFlight.interrupted) }}
              </QueryLink>
              <QueryLink class="num" query="status:inflight">
                {{ counted('overview.inFlight.total', inFlight.total) }}
              </QueryLink>
            </template>
            <SteadyRows :rows="inFlight.rows">
              <template #default="{ rows }">
                <InFlightTable :rows="rows" />
              </template>
              <template #empty>
                <EmptyState
                  :title="t(url.range ? 'overview.inFlight.noneOfRange' : 'overview.inFlight.none')"
                />
              </template>
            </SteadyRows>
          </PanelCard>

          <PanelCard :title="t('overview.slowest')" flush>
            <template #actions
              ><QueryLink query="" sort="-duration">{{ t('common.viewAll') }}</QueryLink></template
            >
            <SteadyRows :rows="data.slowest">
              <template #default="{ rows }">
                <SlowestTable :rows="rows" />
              </template>
              <template #empty><EmptyState /></template>
            </SteadyRows>
          </PanelCard>

          <PanelCard
            v-if="traits.pipeline"
            :title="t('overview.breakdown')"
            :hint="t('overview.breakdownHint')"
          >
            <StageBreakdown v-if="stages" :stages="stages" />
            <EmptyState
              v-else
              :not-in-file="
                logger.imported && (data.averageStages !== null || data.missing.includes('stages'))
              "
            />
          </PanelCard>
          <OverviewRankings :overview="data" :imported="logger.imported" :pipeline="traits.pipeline" />
        </div>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.summary {
  display: grid;
  gap: var(--space-1);
  padding: var(--space-1) 2px;
}
.lead :deep(a:not(:hover)) {
  text-decoration-color: var(--border-strong);
}
.cards {
  display: flex;
  flex-wrap: wrap;
  gap: inherit;
}
.cards > :deep(*) {
  flex: 1 1 max(40%, 420px);
}
</style>
