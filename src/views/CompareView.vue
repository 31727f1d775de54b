<script setup lang="ts">
import { computed } from 'vue'
import type { RouteLocationRaw } from 'vue-router'
import CompareVerdict from '../components/compare/CompareVerdict.vue'
import DifferenceTable, { type Behind, type Measure } from '../components/compare/DifferenceTable.vue'
import { OUTCOMES, UNITS } from '../components/compare/figures'
import FirstLookNotice from '../components/compare/FirstLookNotice.vue'
import SidePicker from '../components/compare/SidePicker.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppButton from '../components/kit/AppButton.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import { failedUnless, MEASURED, measuredFrom, startedIn } from '../components/performance/queries'
import { TIMED_STAGES } from '../model/events'
import type { ComparedFigure } from '../analysis/compare/compare'
import { useCompareStore } from '../stores/compare'
import { useLoggerStore } from '../stores/logger'
import { useUrlStore } from '../stores/url'
import { formatCount, nameOf } from '../ui/format'
import { counted, t } from '../ui/i18n'
import { queryLocation, term } from '../ui/locations'

const SIDES = ['before', 'after'] as const

const atOrAbove = (duration: number): Behind => ({ query: measuredFrom(duration), sort: 'duration' })
const BEHIND: Record<ComparedFigure, Measure['behind']> = {
  p50: atOrAbove,
  p95: atOrAbove,
  errorRate: () => ({ query: failedUnless(current.value.data?.provoked) }),
  cancelRate: () => ({ query: 'status:cancelled duration>=0' }),
  rollbackRate: () => ({ query: 'rolledback:true' }),
}

const store = useCompareStore()
const logger = useLoggerStore()
const url = useUrlStore()

/** While another comparison is on its way, the last one would pass for its answer. */
const current = computed(() => ({
  ...store.comparison,
  data: store.comparison.loading ? undefined : store.comparison.data,
}))

/** Most recordings have no optimistic updates, and many cancel nothing. */
function isShown(key: ComparedFigure): boolean {
  const { before = null, after = null } = current.value.data?.overall.outcomes[key] ?? {}
  return key === 'cancelRate' ? !!(before || after) : key !== 'rollbackRate' || (before ?? after) !== null
}
const outcomes = computed(() =>
  OUTCOMES.filter(isShown).map((key): Measure => ({
    key,
    label: t(`compare.outcome.${key}`),
    unit: UNITS[key],
    read: (row) => row.outcomes[key],
    behind: BEHIND[key],
  })),
)
const stages = computed(() =>
  TIMED_STAGES.map((key): Measure => ({
    key,
    label: nameOf('stage', key),
    unit: 'duration',
    read: (row) => row.stages[key],
    behind: () => ({ query: MEASURED, sort: key === 'SCH' ? '-wait' : '-duration' }),
  })),
)

function locate(side: number, type: string | null, { query, sort }: Behind = {}): RouteLocationRaw {
  const { recording = null } = store.sides[SIDES[side]]
  const range = current.value.data?.ranges[side]
  const text = [type !== null && term('type', type), query, range && startedIn(range)]
    .filter(Boolean)
    .join(' ')
  return queryLocation({ recording }, text, { sort })
}
</script>

<template>
  <div class="page">
    <div class="card pickers">
      <SidePicker
        v-for="(name, index) in SIDES"
        :key="name"
        :title="t(`compare.${name}`)"
        :side="store.sides[name]"
        :recordings="store.recordings"
        :parts="store.parts"
        :selection="store.sides[name].recording === logger.recordingId ? url.range : undefined"
        :found="current.data && { range: current.data.ranges[index], count: current.data.sizes[index] }"
        @recording="store.setRecording(name, $event)"
        @part="store.setPart(name, $event)"
      />
      <div class="row actions">
        <AppButton @click="store.swap()">{{ t('compare.swap') }}</AppButton>
        <AppButton @click="store.refresh()">{{ t('compare.refresh') }}</AppButton>
      </div>
    </div>

    <AnswerState v-slot="{ data }" :of="current">
      <AppNotice v-if="data.overlapping" tone="warning">{{ t('compare.overlapping') }}</AppNotice>
      <AppNotice v-if="data.provoked" tone="warning">{{ t('compare.provoked') }}</AppNotice>
      <FirstLookNotice v-if="data.firstLook" :of="store.comparison">{{
        t('compare.firstLook')
      }}</FirstLookNotice>
      <CompareVerdict :comparison="data" />
      <AppNotice v-if="data.otherMix && data.verdict !== 'unrelated'">{{ t('compare.otherMix') }}</AppNotice>
      <template v-if="data.types.length > 0">
        <PanelCard :title="t('compare.byType')" :hint="t('compare.byTypeHint')" flush>
          <DifferenceTable
            :label="t('compare.byType')"
            :rows="[data.overall, ...data.types]"
            :measures="outcomes"
            with-counts
            :locate="locate"
          />
        </PanelCard>
        <PanelCard
          v-if="data.overall.stages.EX.before !== null || data.overall.stages.EX.after !== null"
          :title="t('compare.byStage')"
          :hint="t('compare.byStageHint')"
          flush
        >
          <EmptyState
            v-if="data.overall.stages.EX.before === null || data.overall.stages.EX.after === null"
            :title="t('common.noData')"
            :hint="t('compare.noStages')"
          />
          <DifferenceTable
            v-else
            :label="t('compare.byStage')"
            :rows="[data.overall, ...data.types]"
            :measures="stages"
            :locate="locate"
          />
        </PanelCard>
        <p v-if="data.omittedTypes > 0" class="muted small">
          {{ counted('compare.omittedTypes', data.omittedTypes) }}
        </p>
        <p v-if="data.tests > 0 && !data.firstLook" class="method muted small">
          {{ t('compare.method', { tests: formatCount(data.tests) }) }}
        </p>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.pickers {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto;
  align-items: center;
  gap: var(--space-2) var(--space-5);
  padding: var(--space-3) var(--space-4);
}
.method {
  max-width: 100ch;
}
@container page (max-width: 760px) {
  .pickers {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
