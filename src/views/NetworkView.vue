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
import type { RequestFilter } from '../analysis/network/request-list'
import { useLoggerStore } from '../stores/logger'
import { useNetworkStore } from '../stores/network'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { formatCount, formatDuration } from '../ui/format'
import { t } from '../ui/i18n'
import { reveal } from '../ui/reveal'

/** A browser tells none of these, so only a recording that has them lists them. */
const ENGINE_PHASES = ['SEND', 'DECODE', 'DISPATCH']

const store = useNetworkStore()
const logger = useLoggerStore()
const traits = useTraitsStore()
const url = useUrlStore()
const waterfall = useTemplateRef('waterfall')

const hiding = computed(() => store.summary.data?.origins.filter(({ timingHidden }) => timingHidden) ?? [])
const phases = computed(
  () =>
    store.summary.data?.phases
      .filter(({ phase, time }) => time || !ENGINE_PHASES.includes(phase))
      .map(({ phase }) => phase) ?? [],
)
const unended = computed(() => {
  const { leaks = 0, incomplete = 0 } = store.summary.data ?? {}
  const count = leaks + incomplete
  return (
    count > 0 &&
    t(`network.answer.${incomplete > 0 ? 'incomplete' : 'leaks'}`, { count: formatCount(count) }, count)
  )
})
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
          :hint="
            data.duration
              ? t('network.tailOf', { count: formatCount(data.duration.count) }, data.duration.count)
              : undefined
          "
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
        <AppNotice v-if="unended" tone="warning">
          {{ unended }}
          <template #actions>
            <AppButton @click="pick({ kind: 'unended' })">{{ t('common.viewAll') }}</AppButton>
          </template>
        </AppNotice>
        <AppNotice v-if="data.interrupted.requests > 0">
          {{
            t(
              'network.answer.interrupted',
              {
                count: formatCount(data.interrupted.requests),
                time: formatDuration(data.interrupted.longest),
              },
              data.interrupted.requests,
            )
          }}
          <template #actions>
            <AppButton @click="pick({ kind: 'interrupted' })">{{ t('common.viewAll') }}</AppButton>
          </template>
        </AppNotice>
        <template v-for="cause in ['provoked', 'mainThread'] as const" :key="cause">
          <AppNotice v-if="data[cause].requests > 0">
            {{
              t(
                `network.answer.${cause}`,
                { count: formatCount(data[cause].requests), time: formatDuration(data[cause].total) },
                data[cause].requests,
              )
            }}
          </AppNotice>
        </template>
        <AppNotice v-if="hiding.length > 0">
          {{ t('network.hidden', { origin: hiding.map(({ origin }) => origin).join(', ') }) }}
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
