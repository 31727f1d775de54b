<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { computed, useTemplateRef, watch } from 'vue'
import type { InstructionDetail } from '../../analysis/instruction/instruction-detail'
import type { ValueNode } from '../../analysis/instruction/value-tree'
import { formatCount, formatDuration, nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { kindColor, stageColor } from '../../ui/theme'
import AppButton from '../kit/AppButton.vue'
import PanelCard from '../kit/PanelCard.vue'
import TimeBar from '../kit/TimeBar.vue'
import { describeActivity } from '../../phrasing/answers'
import { axisAround } from '../../phrasing/bars'
import { say, textOf } from '../../phrasing/sentence'
import StageSpans from './StageSpans.vue'
import ValueTree from './ValueTree.vue'

const STEP_MS = 450

/** An instruction's events, to read or to step through. `fields` are those of the event at `cursor`. */
const { detail } = defineProps<{ detail: InstructionDetail; fields?: readonly ValueNode[] }>()
const cursor = defineModel<number | undefined>({ required: true })

const bar = computed(() => detail.diagnosis.instruction)
const axis = computed(() => axisAround([bar.value]))
const place = computed(() => detail.steps.findIndex(({ index }) => index === cursor.value))
const current = computed(() => (place.value < 0 ? undefined : detail.steps[place.value]))
const atEnd = computed(() => place.value === detail.steps.length - 1)
const offset = (time: number): string => `+${formatDuration(Math.max(0, time - bar.value.start))}`

const state = computed(() => {
  if (!current.value) return t('instruction.replay.hint')
  const { activity, time } = current.value
  const doing = activity
    ? textOf(say('instruction.replay.doing', { doing: describeActivity(activity) }))
    : nameOf('status', bar.value.status)
  const step = t('instruction.replay.step', {
    step: formatCount(current.value.index + 1),
    total: formatCount(detail.eventCount),
  })
  return `${step} · ${offset(time)} · ${doing}`
})

function moveBy(steps: number): void {
  cursor.value = detail.steps[Math.max(0, Math.min(detail.steps.length - 1, place.value + steps))].index
}
const player = useIntervalFn(() => (atEnd.value ? player.pause() : moveBy(1)), STEP_MS, { immediate: false })
function play(): void {
  if (atEnd.value || !current.value) cursor.value = 0
  player.resume()
}
function step(steps: number): void {
  player.pause()
  moveBy(steps)
}
function pick(index: number): void {
  player.pause()
  cursor.value = index
}

const list = useTemplateRef('list')
function reveal(): void {
  const line = list.value?.querySelector<HTMLElement>('[aria-current="step"]')
  if (!list.value || !line) return
  if (list.value.contains(document.activeElement)) line.focus({ preventScroll: true })
  const lowest = line.offsetTop + 2 * line.offsetHeight - list.value.clientHeight
  list.value.scrollTop = Math.max(lowest, Math.min(list.value.scrollTop, line.offsetTop - line.offsetHeight))
}
watch(place, reveal, { flush: 'post' })
</script>

<template>
  <PanelCard :title="t('common.events')" :hint="formatCount(detail.eventCount)" flush>
    <template #actions>
      <AppButton
        variant="ghost"
        icon="step-back"
        :label="t('instruction.replay.previous')"
        @click="step(-1)"
      />
      <AppButton
        :icon="player.isActive.value ? 'pause' : 'play'"
        @click="player.isActive.value ? player.pause() : play()"
      >
        {{ t(player.isActive.value ? 'instruction.replay.pause' : 'instruction.replay.play') }}
      </AppButton>
      <AppButton variant="ghost" icon="step-forward" :label="t('instruction.replay.next')" @click="step(1)" />
    </template>
    <div class="stack tight progress">
      <div class="track" aria-hidden="true" :style="bar.kind && { background: kindColor(bar.kind) }">
        <StageSpans :bar="bar" :axis="axis" />
        <TimeBar v-if="current" class="ahead" :axis="axis" :of="{ start: current.time, end: axis.end }" />
      </div>
      <p class="small truncate" :class="{ muted: !current }" role="status" :title="state">{{ state }}</p>
    </div>
    <ol ref="list" class="small" @keydown.up.prevent="step(-1)" @keydown.down.prevent="step(1)">
      <li v-for="({ index, time, stage, eventType, gist }, at) in detail.steps" :key="index">
        <p v-if="at > 0 && index > detail.steps[at - 1].index + 1" class="event muted">
          {{ counted('instruction.skipped', index - detail.steps[at - 1].index - 1) }}
        </p>
        <button
          type="button"
          class="event"
          :aria-current="at === place ? 'step' : undefined"
          :tabindex="at === Math.max(0, place) ? 0 : -1"
          @click="pick(index)"
        >
          <span class="offset num muted">{{ offset(time) }}</span>
          <span
            v-if="!bar.kind"
            class="swatch"
            :style="{ background: stageColor(stage) }"
            :title="nameOf('stage', stage)"
          />
          <span class="truncate" :title="gist"
            >{{ eventType }} <span class="muted">{{ gist }}</span></span
          >
        </button>
      </li>
    </ol>
    <div v-if="current && fields" class="fields" role="group" :aria-label="t('instruction.replay.fields')">
      <ValueTree
        v-for="(node, at) in fields"
        :key="`${cursor} ${at}`"
        :node="node"
        :depth="at === 0 ? 2 : 0"
      />
    </div>
  </PanelCard>
</template>

<style scoped>
.progress {
  padding: var(--space-1) var(--space-4) var(--space-2);
}
.track {
  position: relative;
  height: 6px;
  background: var(--border-strong);
}
.track > .ahead {
  top: -3px;
  height: 12px;
  border-left: 2px solid var(--text);
  background: color-mix(in srgb, var(--surface) 75%, transparent);
  transition: all 0.3s;
}
ol {
  position: relative;
  max-height: 300px;
  overflow: auto;
  border-top: 1px solid var(--border);
}
.event {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  width: 100%;
  height: 24px;
  padding: 0 var(--space-4);
  text-align: left;
}
button.event:hover {
  background: var(--surface-hover);
}
button.event[aria-current] {
  background: var(--accent-soft);
}
.offset {
  flex: none;
  width: 64px;
  text-align: right;
}
.fields {
  padding: var(--space-2) var(--space-4);
  border-top: 1px solid var(--border);
}
</style>
