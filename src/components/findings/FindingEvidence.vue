<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import type { ShownExample } from '../../analysis/story/shown-findings'
import { formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { stageColor } from '../../ui/theme'
import { lengthOf } from '../../ui/time-window'
import { axisAround } from '../../phrasing/bars'
import { laneLinks, laneOrder, stepsOf } from '../../phrasing/findings'
import SentenceText from '../instruction/SentenceText.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import TimeBar from '../kit/TimeBar.vue'
import StepMarker from './StepMarker.vue'

const MARKER_PX = 18

const { example } = defineProps<{ example: ShownExample }>()
const { width } = useElementSize(useTemplateRef('scale'))

const axis = computed(() =>
  axisAround([...example.lanes, ...example.moments.map(({ time }) => ({ start: time, end: time }))]),
)
const fraction = (time: number): number => (time - axis.value.start) / lengthOf(axis.value)

const lanes = computed(() => laneOrder(example).map((index) => ({ lane: example.lanes[index], index })))
const links = computed(() => laneLinks(example))
const steps = computed(() => stepsOf(example))

/** Steps that are too close to read are spread, to the right and then back from the edge. */
function markersOf(lane: number): { number: number; at: number; fault: boolean }[] {
  const gap = MARKER_PX / (width.value || 400)
  const markers = example.moments.flatMap((moment, index) =>
    moment.lane === lane ? [{ number: index + 1, at: fraction(moment.time), fault: moment.fault }] : [],
  )
  markers.reduce((least, marker) => (marker.at = Math.max(marker.at, least)) + gap, 0)
  markers.reduceRight((most, marker) => (marker.at = Math.min(marker.at, most)) - gap, 1)
  return markers
}
</script>

<template>
  <figure class="stack tight framed small" :aria-label="t('findings.evidence')">
    <div class="lanes">
      <span />
      <div ref="scale" class="scale"><TimeAxis :length="lengthOf(axis)" /></div>
      <template v-for="{ lane, index } in lanes" :key="lane.id">
        <span class="name truncate" :title="links[index].text"><SentenceText :of="[links[index]]" /></span>
        <div class="track" aria-hidden="true">
          <TimeBar
            v-if="lane.acquired > lane.start"
            class="bar"
            :axis="axis"
            :of="{ start: lane.start, end: lane.acquired }"
            :color="stageColor('SCH')"
          />
          <TimeBar
            v-if="lane.ended || lane.acquired < lane.end"
            class="bar"
            :class="{ hatched: !lane.ended }"
            :axis="axis"
            :of="{ start: lane.acquired, end: lane.end }"
            :color="lane.failed ? 'var(--danger)' : stageColor(lane.isRoot ? 'IF' : 'EX')"
          />
          <StepMarker
            v-for="{ number, at, fault } in markersOf(index)"
            :key="number"
            :class="{ fault }"
            :style="{ left: `${at * 100}%` }"
            >{{ number }}</StepMarker
          >
        </div>
      </template>
      <span v-if="example.omittedLanes > 0" class="muted">
        {{ counted('findings.moreLanes', example.omittedLanes) }}
      </span>
    </div>
    <ol class="ruled">
      <li v-for="({ time, fault }, index) in example.moments" :key="index" :class="{ culprit: fault }">
        <StepMarker :class="{ fault }">{{ index + 1 }}</StepMarker>
        <span class="what"><SentenceText :of="steps[index]" plain /></span>
        <span class="num muted">+{{ formatDuration(time - axis.start) }}</span>
      </li>
    </ol>
  </figure>
</template>

<style scoped>
.lanes {
  display: grid;
  grid-template-columns: fit-content(34%) minmax(0, 1fr);
  align-items: center;
  column-gap: var(--space-2);
}
.name {
  line-height: 24px;
}
.scale,
.track {
  margin: 0 9px;
}
.track {
  position: relative;
  height: 24px;
  background: linear-gradient(var(--border), var(--border)) center / 100% 1px no-repeat;
}
.bar {
  top: 8px;
  min-width: 2px;
  height: 8px;
  border-radius: 2px;
}
.marker.fault {
  border-color: var(--danger);
  border-radius: 4px;
  background: var(--danger);
  box-shadow: 0 0 0 2px var(--surface);
  color: var(--on-accent);
}
.track .marker {
  position: absolute;
  top: 50%;
  translate: -50% -50%;
}
ol {
  display: grid;
  gap: var(--space-1);
}
li {
  display: flex;
  gap: var(--space-2);
}
.what {
  flex: 1;
  overflow-wrap: anywhere;
}
.culprit .what {
  font-weight: 600;
}
</style>
