<script setup lang="ts">
import { computed } from 'vue'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import type { Story } from '../../analysis/story/story'
import type { StoryNode } from '../../analysis/story/story-tree'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { kindColor, spendColor } from '../../ui/theme'
import { placeIn } from '../../ui/time-window'
import { axisAround } from '../../phrasing/bars'
import BlameBadge from '../findings/BlameBadge.vue'
import { findingOfWrite } from '../findings/present'
import SourceLink from '../instruction/SourceLink.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import TimeBar from '../kit/TimeBar.vue'
import StoryNodeLabel from './StoryNodeLabel.vue'

/** One tree on one time axis, under the path that decided its length. `selected` is an instruction's id. */
const { story, findings } = defineProps<{
  story: Story
  findings: readonly ShownFinding[]
  selected?: string
}>()
const axis = computed(() =>
  axisAround([story, ...story.nodes.filter(({ what }) => what === 'request' || what === 'instruction')]),
)
const blames = computed(() =>
  story.nodes.map((node) => (node.what === 'write' ? findingOfWrite(findings, node.write) : undefined)),
)

const idOf = (node: StoryNode): string | null =>
  node.what === 'instruction' ? node.bar.id : node.what === 'request' ? node.request.id : null
const isInstant = (node: StoryNode): boolean =>
  node.what === 'write' || node.what === 'root' || (node.what === 'handler' && !node.timed)

/** Gives the stretches in which a request was out, but the page was too busy to take its reply. */
const scriptDuring = ({ start, end }: StoryNode): TimeRange[] =>
  story.steps
    .filter((step) => step.spend === 'script' && step.start < end && step.end > start)
    .map((step) => ({ start: Math.max(start, step.start), end: Math.min(end, step.end) }))

const partsOf = (node: StoryNode): TimeRange[] => (node.what === 'frame' ? node.parts : [node])

function colorOf(node: StoryNode): string {
  if (node.what === 'instruction') return kindColor(node.bar.kind)
  if (node.what === 'request') return node.request.failed ? 'var(--danger)' : spendColor('network')
  return spendColor(node.what === 'input' || node.what === 'paint' ? node.what : 'script')
}

function figureOf(node: StoryNode): string {
  if (node.what === 'more' || (node.what === 'handler' && !node.timed)) return ''
  if (isInstant(node)) return `+${formatDuration(node.start - story.start)}`
  const length = partsOf(node).reduce((sum, { start, end }) => sum + end - start, 0)
  return `${node.what === 'request' && node.request.open ? '≥ ' : ''}${formatDuration(length)}`
}
</script>

<template>
  <div class="tree">
    <div class="line head">
      <strong class="inline label small" :title="t('story.pathHint')">{{ t('story.path') }}</strong>
      <span class="track path" aria-hidden="true">
        <TimeBar
          v-for="(step, index) in story.steps"
          :key="index"
          :class="{ hatched: step.spend === 'provoked' }"
          :axis="axis"
          :of="step"
          :color="spendColor(step.spend)"
          :title="`${t(`story.spend.${step.spend}`)} ${formatDuration(step.end - step.start)}`"
        />
      </span>
      <strong class="figure num small">{{ formatDuration(story.end - story.start) }}</strong>
    </div>
    <div class="line scale"><TimeAxis class="axis" :length="axis.end - axis.start" /></div>
    <ol :aria-label="t('story.tree')">
      <li
        v-for="(node, index) in story.nodes"
        :key="index"
        class="line"
        :class="{ deciding: node.deciding, selected: idOf(node) === selected }"
        :aria-level="node.depth + 1"
      >
        <span class="inline label" :style="{ paddingLeft: `${Math.min(node.depth, 6) * 14}px` }">
          <StoryNodeLabel :node="node" />
          <BlameBadge v-if="blames[index]" :blame="blames[index]" />
          <span v-if="node.deciding" class="visually-hidden">{{ t('story.deciding') }}</span>
        </span>
        <SourceLink v-if="node.source" class="where" :source="node.source" brief />
        <span v-if="node.what !== 'more'" class="track" aria-hidden="true">
          <span
            v-if="isInstant(node)"
            class="instant"
            :class="{ faulty: blames[index] }"
            :style="{ left: placeIn(axis, node.start, node.end).left }"
          />
          <TimeBar
            v-for="part in partsOf(node)"
            v-else
            :key="part.start"
            class="bar"
            :class="{
              aside: node.what === 'request' && !node.deciding,
              hatched: node.what === 'request' && node.request.open,
            }"
            :axis="axis"
            :of="part"
            :color="colorOf(node)"
          />
          <TimeBar
            v-for="step in node.deciding ? scriptDuring(node) : []"
            :key="step.start"
            :title="t('story.spend.script')"
            :axis="axis"
            :of="step"
            :color="spendColor('script')"
          />
          <TimeBar
            v-if="node.what === 'request' && node.request.held"
            class="bar hatched"
            :axis="axis"
            :of="node.request.held"
            :color="spendColor('provoked')"
          />
        </span>
        <span class="figure num small" :class="{ muted: isInstant(node) }">{{ figureOf(node) }}</span>
      </li>
    </ol>
  </div>
</template>

<style scoped>
.line {
  display: grid;
  grid-template: 'label where track figure' / minmax(0, 5fr) 132px minmax(0, 5fr) 72px;
  align-items: center;
  gap: 0 var(--space-3);
  min-height: 28px;
  padding: 0 var(--space-4);
}
li {
  border-top: 1px solid var(--border);
}
li:hover {
  background: var(--surface-hover);
}
li.selected {
  background: var(--accent-soft);
}
.deciding {
  box-shadow: inset 3px 0 var(--spend-network);
}
.scale {
  min-height: 20px;
}
.label {
  grid-area: label;
  min-width: 0;
}
.where {
  grid-area: where;
}
.figure {
  grid-area: figure;
  text-align: right;
}
.axis,
.track {
  position: relative;
  grid-area: track;
}
.track {
  height: 10px;
}
.path {
  height: 14px;
}
.bar {
  min-width: 2px;
  border-radius: 2px;
}
.aside {
  opacity: 0.55;
}
.instant {
  position: absolute;
  top: 1px;
  width: 8px;
  height: 8px;
  background: var(--text);
  rotate: 45deg;
  translate: -50%;
}
.faulty {
  background: var(--danger);
}
@container page (max-width: 720px) {
  .line {
    grid-template: 'label where where' auto 'track track figure' auto / minmax(0, 1fr) auto 72px;
    gap: 0 var(--space-1);
    padding: 2px var(--space-3) var(--space-1);
  }
  .where {
    justify-self: end;
    max-width: 116px;
  }
}
</style>
