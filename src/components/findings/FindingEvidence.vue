<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ShownExample } from '../../analysis/story/shown-findings'
import { formatCount, formatDuration } from '../../ui/format'
import { stageColor } from '../../ui/theme'
import { laneLinks, laneOrder, stepsOf } from '../../phrasing/findings'
import SentenceText from '../instruction/SentenceText.vue'
import TimeAxis from '../network/TimeAxis.vue'

const MARKER_PX = 18

const { example } = defineProps<{ example: ShownExample }>()
const { t } = useI18n()
const { width } = useElementSize(useTemplateRef('scale'))

const span = computed(() => {
  const times = [
    ...example.lanes.flatMap(({ start, end }) => [start, end]),
    ...example.moments.map(({ time }) => time),
  ]
  const start = Math.min(...times)
  return { start, length: Math.max(...times) - start || 1 }
})
const fraction = (time: number): number => (time - span.value.start) / span.value.length
const bar = (from: number, to: number, color: string): Record<string, string> => ({
  left: `${fraction(from) * 100}%`,
  width: `${(fraction(to) - fraction(from)) * 100}%`,
  backgroundColor: color,
})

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
  <figure class="evidence" :aria-label="t('findings.evidence')">
    <div class="lanes">
      <span />
      <div ref="scale" class="scale"><TimeAxis :length="span.length" /></div>
      <template v-for="{ lane, index } in lanes" :key="lane.id">
        <span class="name truncate" :title="links[index].text"><SentenceText :of="[links[index]]" /></span>
        <div class="track" aria-hidden="true">
          <span
            v-if="lane.acquired > lane.start"
            class="bar"
            :style="bar(lane.start, lane.acquired, stageColor('SCH'))"
          />
          <span
            v-if="lane.ended || lane.acquired < lane.end"
            class="bar"
            :class="{ open: !lane.ended }"
            :style="
              bar(
                lane.acquired,
                lane.end,
                lane.failed ? 'var(--danger)' : stageColor(lane.isRoot ? 'IF' : 'EX'),
              )
            "
          />
          <span
            v-for="{ number, at, fault } in markersOf(index)"
            :key="number"
            class="marker"
            :class="{ fault }"
            :style="{ left: `${at * 100}%` }"
            >{{ number }}</span
          >
        </div>
      </template>
      <span v-if="example.omittedLanes > 0" class="muted">
        {{ t('findings.moreLanes', { count: formatCount(example.omittedLanes) }) }}
      </span>
    </div>
    <ol>
      <li v-for="({ time, fault }, index) in example.moments" :key="index" :class="{ culprit: fault }">
        <span class="marker" :class="{ fault }" aria-hidden="true">{{ index + 1 }}</span>
        <span class="what"><SentenceText :of="steps[index]" plain /></span>
        <span class="num muted">+{{ formatDuration(time - span.start) }}</span>
      </li>
    </ol>
  </figure>
</template>

<style scoped>
.evidence {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: var(--space-2);
  padding: var(--space-3);
  border: 1px solid var(--border);
  border-radius: var(--radius);
  font-size: var(--text-sm);
}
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
  position: absolute;
  top: 8px;
  min-width: 2px;
  height: 8px;
  border-radius: 2px;
}
.open {
  background-image: repeating-linear-gradient(115deg, transparent 0 5px, var(--surface) 5px 7px);
}
.marker {
  flex: none;
  width: 17px;
  height: 17px;
  border: 1px solid var(--text-muted);
  border-radius: 50%;
  background: var(--surface);
  color: var(--text);
  font-size: 10px;
  font-weight: 600;
  line-height: 15px;
  text-align: center;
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
  padding-top: var(--space-2);
  border-top: 1px solid var(--border);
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
