<script setup lang="ts">
import { computed } from 'vue'
import type { InstructionDetail } from '../../analysis/instruction/instruction-detail'
import type { ValueNode } from '../../analysis/instruction/value-tree'
import { formatCount, formatDateTime, formatTime, nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import FindingsAbout from '../findings/FindingsAbout.vue'
import AppBadge from '../kit/AppBadge.vue'
import PanelCard from '../kit/PanelCard.vue'
import QueryLink from '../kit/QueryLink.vue'
import RootLink from '../kit/RootLink.vue'
import StatusBadge from '../kit/StatusBadge.vue'
import RequestWaterfall from '../network/RequestWaterfall.vue'
import OptimisticDiff from '../rollbacks/OptimisticDiff.vue'
import { link } from '../../phrasing/answers'
import DiagnosisAnswers from './DiagnosisAnswers.vue'
import EventReplay from './EventReplay.vue'
import InstructionBars from './InstructionBars.vue'
import InstructionFacts from './InstructionFacts.vue'
import { listOf, say } from '../../phrasing/sentence'
import SentenceText from './SentenceText.vue'
import StageWaterfall from './StageWaterfall.vue'
import StateChangeList from './StateChangeList.vue'
import ValueTree from './ValueTree.vue'
import WriteLines from './WriteLines.vue'

/** One instruction, answers first. `eventFields` are those of the event that `v-model:event` names. */
const { detail } = defineProps<{ detail: InstructionDetail; eventFields?: readonly ValueNode[] }>()
const event = defineModel<number | undefined>('event')
const bar = computed(() => detail.diagnosis.instruction)
const possibleOwners = computed(() =>
  say(
    'instruction.owner.unknown',
    { owners: listOf(detail.possibleOwners.map(link)) },
    detail.possibleOwners.length,
  ),
)
</script>

<template>
  <article class="page">
    <header class="row">
      <div class="title">
        <h2>{{ bar.name }}</h2>
        <div class="row small">
          <AppBadge v-if="bar.kind">{{ nameOf('kind', bar.kind) }}</AppBadge>
          <StatusBadge v-if="bar.status !== 'committed' || bar.rolledBackAt === null" :status="bar.status" />
          <AppBadge v-if="bar.rolledBackAt !== null" tone="danger">{{ t('common.rolledBack') }}</AppBadge>
          <AppBadge v-if="bar.partial" tone="warning">{{ nameOf('status', 'partial') }}</AppBadge>
          <span class="muted num" :title="formatDateTime(bar.start)">{{ formatTime(bar.start, 'ms') }}</span>
          <RootLink v-if="detail.root" class="truncate cause" :root="detail.root" />
        </div>
      </div>
      <slot name="actions" />
    </header>
    <slot name="notice" />

    <div class="stack span-7">
      <DiagnosisAnswers :diagnosis="detail.diagnosis" />
      <FindingsAbout :findings="detail.findings" />
      <PanelCard
        v-if="detail.children.total > 0"
        :title="t('instruction.children')"
        :hint="formatCount(detail.children.total)"
      >
        <InstructionBars
          :label="t('instruction.children')"
          :bars="[bar, ...detail.children.bars]"
          :current="bar.id"
        />
        <p v-if="detail.children.total > detail.children.bars.length" class="muted small">
          {{ counted('story.more', detail.children.total - detail.children.bars.length) }}
        </p>
      </PanelCard>
      <PanelCard v-if="detail.writes.total > 0" :title="t('story.state.writesTitle')"
        ><WriteLines :writes="detail.writes"
      /></PanelCard>
      <PanelCard v-if="detail.change" :title="t('instruction.change')">
        <OptimisticDiff :change="detail.change" />
      </PanelCard>
      <PanelCard
        v-if="detail.stateChanges && detail.writes.total === 0"
        :title="t('instruction.state.title')"
      >
        <StateChangeList :changes="detail.stateChanges" />
      </PanelCard>
      <PanelCard v-if="detail.possibleOwners.length > 0" :title="t('instruction.owner.title')">
        <p><SentenceText :of="possibleOwners" /></p>
      </PanelCard>
      <PanelCard v-if="bar.bounds" :title="t('common.stages')"
        ><StageWaterfall :bar="bar" :seen="detail.stagesSeen"
      /></PanelCard>
      <PanelCard v-if="detail.requests.length > 0" :title="t('common.nav.network')">
        <RequestWaterfall :requests="detail.requests" :total="detail.requestCount" />
      </PanelCard>
    </div>

    <div class="stack span-5">
      <EventReplay v-model="event" :detail="detail" :fields="eventFields" />
      <PanelCard :title="t(bar.kind ? 'instruction.details' : 'instruction.dispatch')">
        <div class="stack">
          <InstructionFacts :detail="detail" />
          <div v-if="detail.values.length > 0" class="ruled">
            <ValueTree v-for="node in detail.values" :key="node.key" :node="node" />
          </div>
        </div>
      </PanelCard>
      <PanelCard v-if="detail.correlated.total > 0" :title="t('instruction.correlation.title')">
        <div class="stack">
          <p class="small correlation">
            <QueryLink class="mono" :query="term('correlation', detail.correlationId)">{{
              detail.correlationId
            }}</QueryLink>
            <span class="muted">
              ·
              {{ counted('instruction.correlation.count', detail.correlated.total) }}
            </span>
          </p>
          <InstructionBars
            :label="t('instruction.correlation.title')"
            :bars="detail.correlated.bars"
            :current="bar.id"
          />
        </div>
      </PanelCard>
    </div>
  </article>
</template>

<style scoped>
.page > .stack {
  gap: inherit;
}
.title {
  flex: 1 1 220px;
  padding: var(--space-1);
  min-width: 0;
}
h2 {
  font-size: var(--text-xl);
  line-height: 1.3;
}
h2,
.correlation {
  overflow-wrap: anywhere;
}
.cause {
  line-height: 24px;
}
</style>
