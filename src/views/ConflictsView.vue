<script setup lang="ts">
import { useTemplateRef } from 'vue'
import ConflictAnswer from '../components/conflicts/ConflictAnswer.vue'
import ConflictGraph from '../components/conflicts/ConflictGraph.vue'
import ResourceConflictHeatmap from '../components/conflicts/ResourceConflictHeatmap.vue'
import ResourceLanes from '../components/conflicts/ResourceLanes.vue'
import ResourceRanking from '../components/conflicts/ResourceRanking.vue'
import WaitFilterChips from '../components/conflicts/WaitFilterChips.vue'
import WaitTable from '../components/conflicts/WaitTable.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import PanelLink from '../components/kit/PanelLink.vue'
import SegmentedControl from '../components/kit/SegmentedControl.vue'
import type { WaitFilter } from '../analysis/conflicts/conflict-waits'
import { useConflictsStore } from '../stores/conflicts'
import { useLoggerStore } from '../stores/logger'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { formatCount } from '../ui/format'
import { optionsOf, t } from '../ui/i18n'
import { reveal } from '../ui/reveal'

const store = useConflictsStore()
const logger = useLoggerStore()
const traits = useTraitsStore()
const url = useUrlStore()
const waits = useTemplateRef('waits')

const topOf = (shown: number, all: number): string | undefined =>
  shown < all ? t('conflicts.topOf', { shown, all: formatCount(all) }) : undefined

async function pick(filter: WaitFilter): Promise<void> {
  await store.setFilter(filter)
  reveal(waits)
}
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <PanelCard v-if="data.conflicts === 0" :title="t('conflicts.graph')">
        <EmptyState v-if="data.recorded" :title="t('conflicts.none')" :hint="t('conflicts.noneHint')" />
        <EmptyState
          v-else-if="traits.all?.kinds.length && !traits.pipeline"
          :title="t('conflicts.noLocks')"
          :hint="t('conflicts.noLocksHint')"
        >
          <PanelLink panel="findings">{{ t('conflicts.toFindings') }}</PanelLink>
        </EmptyState>
        <EmptyState v-else :not-in-file="logger.imported" />
      </PanelCard>
      <template v-else>
        <ConflictAnswer :summary="data" @pick="pick" />
        <PanelCard class="span-7" :title="t('conflicts.graph')">
          <ConflictGraph :flows="data.flows" @pick="pick" />
        </PanelCard>
        <PanelCard
          class="span-5"
          :title="t('conflicts.ranking')"
          :hint="topOf(data.ranking.length, data.resources)"
          flush
        >
          <ResourceRanking
            :ranking="data.ranking"
            :selected="typeof store.filter.resource === 'string' ? store.filter.resource : undefined"
            @pick="pick({ resource: $event })"
          />
        </PanelCard>
        <PanelCard :title="t('conflicts.heatmap')" :hint="topOf(data.heatmap.rows.length, data.resources)">
          <ResourceConflictHeatmap :heatmap="data.heatmap" @pick="pick" />
        </PanelCard>
        <PanelCard
          ref="waits"
          class="span-6 revealed"
          tabindex="-1"
          :title="t('conflicts.waits')"
          :hint="formatCount(store.list.page.data?.total ?? data.conflicts)"
          flush
        >
          <template #actions>
            <WaitFilterChips :filter="store.filter" @change="store.setFilter" />
            <SegmentedControl
              v-model="store.order"
              :label="t('common.order')"
              :options="optionsOf('common', ['longest', 'newest'])"
            />
          </template>
          <AnswerState v-slot="{ data: page }" :of="store.list.page">
            <WaitTable v-if="page.total > 0" class="waits" :source="store.list" />
            <EmptyState v-else :title="t('common.noMatch')" :hint="t('common.noMatchHint')" />
          </AnswerState>
        </PanelCard>
        <PanelCard
          class="span-6"
          :title="t('conflicts.lanes')"
          :hint="t(store.order === 'newest' ? 'conflicts.aroundNewest' : 'conflicts.aroundLongest')"
        >
          <AnswerState v-slot="{ data: lanes }" :of="store.lanes">
            <ResourceLanes
              v-if="lanes"
              :answer="lanes"
              :selected="url.instruction"
              @open="url.openInstruction"
              @hold="store.lanesHeld = $event"
            />
            <EmptyState v-else :title="t('common.noMatch')" :hint="t('common.noMatchHint')" />
          </AnswerState>
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.waits {
  height: 100%;
  min-height: 330px;
  contain: size;
}
</style>
