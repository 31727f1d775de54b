<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppBadge from '../components/kit/AppBadge.vue'
import AppButton from '../components/kit/AppButton.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import ColorLegend from '../components/kit/ColorLegend.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import FilterChip from '../components/kit/FilterChip.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import ConnectionFigures from '../components/network/ConnectionFigures.vue'
import OpenRequests from '../components/network/OpenRequests.vue'
import OriginTable from '../components/network/OriginTable.vue'
import PhasePercentiles from '../components/network/PhasePercentiles.vue'
import RequestFilterBar from '../components/network/RequestFilterBar.vue'
import { mainThreadEntry, originName, sourceName } from '../components/network/requests'
import RequestTable from '../components/network/RequestTable.vue'
import TailAnatomy from '../components/network/TailAnatomy.vue'
import type { NetworkSummary } from '../analysis/network/network-summary'
import type { RequestFilter, RequestKind } from '../analysis/network/request-list'
import { useLoggerStore } from '../stores/logger'
import { useNetworkStore } from '../stores/network'
import { useTraitsStore } from '../stores/traits'
import { formatCount, formatDuration } from '../ui/format'
import { counted, t } from '../ui/i18n'
import { reveal } from '../ui/reveal'

/** A browser tells none of these, so only a recording that has them lists them. */
const ENGINE_PHASES = ['SEND', 'DECODE', 'DISPATCH']

const store = useNetworkStore()
const logger = useLoggerStore()
const traits = useTraitsStore()
const waterfall = useTemplateRef('waterfall')

const phases = computed(
  () =>
    store.summary.data?.phases
      .filter(({ phase, time }) => time || !ENGINE_PHASES.includes(phase))
      .map(({ phase }) => phase) ?? [],
)
interface Notice {
  text: string
  /** The list of the requests that it speaks of. */
  kind?: RequestKind
}

function noticesOf({
  leaks,
  incomplete,
  interrupted,
  provoked,
  mainThread,
  origins,
}: NetworkSummary): Notice[] {
  const about = (name: string, count: number, time: number, kind?: RequestKind): Notice[] =>
    count > 0
      ? [{ text: counted(`network.answer.${name}`, count, { time: formatDuration(time) }), kind }]
      : []
  const hiding = origins.filter(({ timingHidden }) => timingHidden).map(({ origin }) => origin)
  return [
    ...about(incomplete > 0 ? 'incomplete' : 'leaks', leaks + incomplete, 0, 'unended'),
    ...about('interrupted', interrupted.requests, interrupted.longest, 'interrupted'),
    ...about('provoked', provoked.requests, provoked.total),
    ...about('mainThread', mainThread.requests, mainThread.total),
    ...(hiding.length > 0 ? [{ text: t('network.hidden', { origin: hiding.join(', ') }) }] : []),
  ]
}

// Requests that are not neighbours in time have no useful axis in common.
const aligned = computed(() => {
  const { order, origin, ...narrowing } = store.filter
  return order === 'slowest' || Object.values(narrowing).some((value) => value !== undefined)
})

async function pick(filter: RequestFilter): Promise<void> {
  await store.setFilter({ origin: store.filter.origin, ...filter })
  reveal(waterfall)
}
const chooseOrigin = (origin?: string): Promise<void> =>
  store.setFilter({ origin: origin === store.filter.origin ? undefined : origin })
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <PanelCard v-if="data.origins.length === 0" :title="t('network.waterfall')">
        <EmptyState
          :not-in-file="logger.imported && !data.recorded"
          :hint="logger.imported && !data.recorded ? t('network.notInFileHint') : undefined"
        />
      </PanelCard>
      <template v-else>
        <PanelCard v-if="logger.live" class="span-6" :title="t('network.openNow')">
          <AnswerState v-slot="{ data: open }" :of="store.open"><OpenRequests :open="open" /></AnswerState>
        </PanelCard>
        <PanelCard
          :class="{ 'span-6': logger.live }"
          :title="t('network.tail')"
          :hint="data.duration ? counted('network.tailOf', data.duration.count) : undefined"
        >
          <template v-if="store.filter.origin" #actions>
            <FilterChip :text="originName(store.filter.origin)" @click="chooseOrigin()" />
          </template>
          <TailAnatomy
            v-if="data.tail && data.duration"
            :tail="data.tail"
            :p99="data.duration.p99"
            @pick="pick"
          />
          <EmptyState
            v-else-if="data.duration"
            :title="t('network.untraced')"
            :hint="t('network.untracedHint')"
          />
          <EmptyState v-else />
        </PanelCard>
        <AppNotice
          v-for="({ text, kind }, index) in noticesOf(data)"
          :key="kind ?? index"
          :tone="kind === 'unended' ? 'warning' : 'info'"
        >
          {{ text }}
          <template v-if="kind" #actions
            ><AppButton @click="pick({ kind })">{{ t('common.viewAll') }}</AppButton></template
          >
        </AppNotice>

        <PanelCard
          class="span-6"
          :title="t('network.byPhase')"
          :hint="store.filter.origin ? originName(store.filter.origin) : t('network.measured')"
          flush
        >
          <PhasePercentiles :summary="data" :phases="phases" @pick="pick" />
        </PanelCard>
        <div class="span-6 side">
          <PanelCard :title="t('network.connections')">
            <ConnectionFigures
              :summary="data"
              :imported="logger.imported"
              :with-attempts="traits.pipeline"
              @pick="pick({ kind: $event })"
            />
          </PanelCard>
          <PanelCard
            :title="t('network.byOrigin')"
            :hint="data.origins.length > 1 ? t('network.originHint') : undefined"
            flush
          >
            <OriginTable :origins="data.origins" :selected="store.filter.origin" @pick="chooseOrigin" />
          </PanelCard>
        </div>
        <PanelCard
          ref="waterfall"
          class="revealed"
          tabindex="-1"
          :title="t('network.waterfall')"
          :hint="formatCount(store.list.page.data?.total ?? data.requests)"
          flush
        >
          <template #actions><RequestFilterBar :filter="store.filter" @change="store.setFilter" /></template>
          <AnswerState v-slot="{ data: page }" :of="store.list.page">
            <RequestTable
              v-if="page.total > 0"
              class="requests"
              :source="store.list"
              :aligned="aligned"
              :style="{ maxHeight: `${Math.max(5, page.total + 1) * 30 + 1}px` }"
            />
            <EmptyState v-else :title="t('common.noMatch')" :hint="t('common.noMatchHint')" />
          </AnswerState>
          <footer class="row">
            <ColorLegend
              kind="phase"
              :only="phases"
              :others="data.mainThread.requests > 0 ? [mainThreadEntry()] : []"
            />
            <span class="row sources"
              ><AppBadge v-for="source in data.sources" :key="source">{{
                sourceName(source)
              }}</AppBadge></span
            >
          </footer>
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.side {
  display: grid;
  grid-template: auto 1fr / minmax(0, 1fr);
  gap: inherit;
}
.page .requests {
  height: clamp(240px, 100cqh - 120px, 720px);
}
footer {
  padding: var(--space-2) var(--space-4);
  border-top: 1px solid var(--border);
}
.sources {
  margin-left: auto;
}
</style>
