<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import AnswerState from '../components/kit/AnswerState.vue'
import AppButton from '../components/kit/AppButton.vue'
import ColorLegend from '../components/kit/ColorLegend.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import FreshButton from '../components/kit/FreshButton.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import QueryLink from '../components/kit/QueryLink.vue'
import SegmentedControl from '../components/kit/SegmentedControl.vue'
import MomentEvents from '../components/timeline/MomentEvents.vue'
import MomentState from '../components/timeline/MomentState.vue'
import { legendOf } from '../components/timeline/legend'
import TimelineChart from '../components/timeline/TimelineChart.vue'
import TravelControls from '../components/timeline/TravelControls.vue'
import { useTimelineKeys } from '../components/timeline/use-timeline-keys'
import type { TimelinePage } from '../analysis/timeline/timeline'
import { useLoggerStore } from '../stores/logger'
import { useTimeTravelStore } from '../stores/time-travel'
import { useTimelineStore } from '../stores/timeline'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { formatCount } from '../ui/format'
import { counted, optionsOf, t } from '../ui/i18n'
import { storyLocation } from '../ui/locations'
import { lengthOf, shifted, zoomed } from '../ui/time-window'

const logger = useLoggerStore()
const url = useUrlStore()
const route = useRoute()
const router = useRouter()
const traits = useTraitsStore()
const timeline = useTimelineStore()
const travel = useTimeTravelStore()

const hasStages = computed(() => traits.pipeline || (traits.all?.kinds.length === 0 && !traits.all.roots))
const title = computed(() => t(hasStages.value ? 'timeline.title' : 'common.nav.timeline'))

function summary({ instructions, total, fit, rows }: TimelinePage): string {
  const count = counted('timeline.count', instructions)
  return fit && rows.length < total
    ? t('timeline.sampled', { count, run: formatCount(Math.ceil(total / rows.length)) })
    : count
}

/** Around the playhead or the selection if one is in view, else around the middle. */
function zoom(factor: number): void {
  const { view, page, lines } = timeline
  if (!view) return
  const { id, start } = page.data?.selected ?? {}
  const time =
    [travel.playhead, start].find((each) => each !== undefined && each >= view.start && each <= view.end) ??
    (view.start + view.end) / 2
  timeline.zoomTo(zoomed(view, factor, time), {
    id: time === start ? id : undefined,
    time,
    line: Math.floor(lines / 2),
  })
}

function pan(share: number): void {
  if (timeline.view) timeline.zoomTo(shifted(timeline.view, lengthOf(timeline.view) * share))
}

function followLive(): void {
  travel.leave()
  timeline.follow()
}

const [zoomIn, zoomOut, left, right] = [() => zoom(0.5), () => zoom(2), () => pan(-0.2), () => pan(0.2)]
useTimelineKeys({
  ...{ w: zoomIn, '+': zoomIn, '=': zoomIn, s: zoomOut, '-': zoomOut },
  ...{ a: left, ArrowLeft: left, d: right, ArrowRight: right },
  '0': timeline.showAll,
  ' ': () => travel.play(travel.direction === 0 ? 1 : 0),
  ',': () => travel.step(-1),
  '.': () => travel.step(1),
})
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="timeline.page">
      <template v-if="data && timeline.view">
        <PanelCard class="diagram" :title="title" :hint="summary(data)" flush>
          <template #actions>
            <AppButton
              v-if="traits.all?.roots"
              :aria-pressed="timeline.byRoot"
              @click="timeline.byRoot = !timeline.byRoot"
              >{{ t('timeline.byRoot') }}</AppButton
            >
            <SegmentedControl
              v-model="timeline.mode"
              :label="t('timeline.rows.label')"
              :options="optionsOf('timeline.rows', ['auto', 'detail', 'fit'])"
            />
            <AppButton icon="minus" :label="t('timeline.zoomOut')" @click="zoomOut" />
            <AppButton icon="plus" :label="t('timeline.zoomIn')" @click="zoomIn" />
            <AppButton icon="expand" :label="t('timeline.whole')" @click="timeline.showAll">
              <span class="wordy">{{ t('timeline.whole') }}</span>
            </AppButton>
            <AppButton v-if="logger.live" :disabled="timeline.following" @click="followLive">{{
              t('timeline.follow')
            }}</AppButton>
          </template>
          <div class="frame">
            <div class="canvas">
              <TimelineChart
                :page="data"
                :view="timeline.view"
                :scroll="timeline.scroll"
                :selected="timeline.selected"
                :playhead="travel.playhead"
                @zoom="timeline.zoomTo"
                @scroll-to="timeline.scrollTo"
                @scrub="travel.seek"
                @open="url.openInstruction"
                @open-root="router.push(storyLocation(route.query, $event))"
                @lines="timeline.lines = $event"
                @pointermove="timeline.hold()"
                @pointerleave="timeline.releaseSoon"
                @focusin="timeline.hold(true)"
              />
              <FreshButton
                v-if="logger.live && !timeline.following && data.fresh > 0"
                class="fresh"
                icon="arrow-down"
                :count="data.fresh"
                @click="followLive"
              />
            </div>
            <div class="row legends small">
              <ColorLegend
                :kind="hasStages ? 'stage' : undefined"
                :others="legendOf(traits.all?.kinds ?? [], data)"
              />
              <ColorLegend v-if="!data.fit && traits.all?.requests" class="phases" kind="phase" />
              <span class="row aside">
                <span class="muted tip">{{ t('timeline.hint') }} ·</span>
                <QueryLink query="" :range="timeline.view">{{ t('common.showTable') }}</QueryLink>
              </span>
            </div>
          </div>
        </PanelCard>

        <section class="card travel" :aria-label="t('timeline.state.title')">
          <TravelControls
            v-model:speed="travel.speed"
            :extent="data.extent"
            :time="travel.time ?? data.extent.end"
            :decimals="lengthOf(timeline.view) < 100 ? 6 : 3"
            :direction="travel.direction"
            :travelling="travel.playhead !== undefined"
            @play="travel.play"
            @step="travel.step"
            @seek="travel.seek"
            @leave="travel.leave"
          />
          <div
            class="state"
            :aria-busy="travel.moment.data?.time !== travel.time"
            @pointermove="timeline.hold()"
            @pointerleave="timeline.releaseSoon"
            @focusin="timeline.hold(true)"
          >
            <AnswerState v-slot="{ data: moment }" :of="travel.moment">
              <MomentEvents v-if="travel.playhead !== undefined" class="latest" :events="moment.events" />
              <p v-else class="latest small muted truncate">{{ t('timeline.state.hint') }}</p>
              <MomentState :moment="moment" :imported="logger.imported" :pipeline="hasStages" />
            </AnswerState>
          </div>
        </section>
      </template>
      <PanelCard v-else :title="title"><EmptyState /></PanelCard>
    </AnswerState>
  </div>
</template>

<style scoped>
.page {
  grid-template-rows: minmax(400px, 1fr) auto;
  align-content: stretch;
  max-width: none;
  min-height: 100cqh;
}
.frame {
  display: flex;
  flex-direction: column;
  height: 100%;
}
.canvas {
  position: relative;
  flex: 1;
  border-block: 1px solid var(--border);
}
.canvas > .fresh {
  bottom: var(--space-3);
}
.legends {
  gap: var(--space-1) var(--space-4);
  padding: 6px var(--space-4);
}
.phases {
  padding-left: var(--space-4);
  border-left: 1px solid var(--border-strong);
}
.phases :deep(.swatch) {
  width: 10px;
  height: 3px;
  border-radius: 0;
}
.aside {
  gap: var(--space-1);
  margin-left: auto;
}
@container page (max-width: 760px) {
  .wordy {
    display: none;
  }
}
.travel {
  overflow: hidden;
}
.state {
  min-height: 168px;
}
.latest {
  padding: 0 var(--space-4) var(--space-2);
}
@container page (max-width: 1380px) {
  .tip {
    display: none;
  }
}
@container page (max-width: 900px) {
  .phases {
    display: none;
  }
}
@container page (max-width: 560px) {
  .page {
    grid-template-rows: max(400px, 72cqh) auto;
  }
  .legends {
    padding-inline: var(--space-2);
  }
}
</style>
