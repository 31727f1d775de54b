<script setup lang="ts">
import { computed } from 'vue'
import type { RaceLane } from '../../analysis/story/race'
import type { TimeRange } from '../../recording/scope'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { spendColor } from '../../ui/theme'
import { placeIn } from '../../ui/time-window'
import AppBadge from '../kit/AppBadge.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import RootLink from '../kit/RootLink.vue'
import TimeBar from '../kit/TimeBar.vue'

/** One cause: its request as a bar, and its write as a line down to the place's value. It fills two cells of a grid. */
const { lane, axis } = defineProps<{ lane: RaceLane; roleInRace: 'older' | 'newer'; axis: TimeRange }>()

const at = (time: number): { left: string } => ({ left: placeIn(axis, time, time).left })
const held = computed(() => {
  const range = lane.request?.held
  return range ? t('story.race.held', { time: formatDuration(range.end - range.start) }) : undefined
})
/** A label begins with its request, unless that leaves it too little room. */
const labelPlace = computed(() => ({
  paddingLeft: `min(${at(lane.request?.start ?? axis.start).left}, 100% - 220px)`,
}))
</script>

<template>
  <div class="name">
    <AppBadge :tone="roleInRace === 'older' ? 'danger' : 'success'">{{
      t(`story.race.${roleInRace}`)
    }}</AppBadge>
    <RootLink v-if="lane.write.root" class="truncate" :root="lane.write.root" />
  </div>
  <div class="track" :class="roleInRace">
    <span
      v-if="lane.write.root && lane.write.root.start >= axis.start"
      class="wait"
      :style="placeIn(axis, lane.write.root.start, lane.write.time)"
    />
    <template v-if="lane.request">
      <div class="label" :style="labelPlace">
        <InstructionLink :id="lane.request.id" class="mono truncate" :title="lane.request.name">{{
          lane.request.name
        }}</InstructionLink>
        <span v-if="lane.request.failed" class="danger num">{{
          lane.request.status ?? t('common.status.failed')
        }}</span>
        <span class="muted num">{{ formatDuration(lane.request.end - lane.request.start) }}</span>
        <span v-if="held" class="muted truncate held">· {{ held }}</span>
      </div>
      <TimeBar class="bar" :axis="axis" :of="lane.request" :color="spendColor('network')" />
      <TimeBar
        v-if="lane.request.held"
        class="bar hatched"
        :axis="axis"
        :of="lane.request.held"
        :color="spendColor('provoked')"
        :title="held"
      />
    </template>
    <span
      v-if="lane.earlier"
      class="write earlier"
      :title="lane.earlier.after"
      :style="at(lane.earlier.time)"
    />
    <span class="drop" :style="at(lane.write.time)" />
    <span class="write" :style="at(lane.write.time)" />
    <strong v-if="roleInRace === 'older'" class="fault" :style="at(lane.write.time)">{{
      t('story.race.wentWrong')
    }}</strong>
  </div>
</template>

<style scoped>
.name {
  display: grid;
  grid-template-columns: minmax(0, auto);
  place-content: center start;
  justify-items: start;
  height: var(--lane);
}
.name a {
  max-width: 100%;
  line-height: 24px;
}
.track {
  --middle: calc(var(--lane) - 20px);
  --tone: var(--success);
  --fall: 20px;
  position: relative;
  height: var(--lane);
}
.older {
  --tone: var(--danger);
  --fall: calc(20px + var(--lane));
}
.track > * {
  position: absolute;
}
.label {
  z-index: 1;
  inset: calc(var(--middle) - 29px) 0 auto;
  display: flex;
  align-items: baseline;
  gap: 6px;
  line-height: 24px;
}
.held {
  flex-shrink: 1000;
}
.wait {
  top: var(--middle);
  border-top: 1px solid var(--border-strong);
}
.bar {
  top: calc(var(--middle) - 5px);
  min-width: 3px;
  height: 10px;
  border-radius: 2px;
}
.drop {
  top: var(--middle);
  width: 2px;
  height: var(--fall);
  background: var(--tone);
}
.write {
  top: calc(var(--middle) - 6px);
  width: 12px;
  height: 12px;
  margin-left: -5px;
  background: var(--tone);
  box-shadow: 0 0 0 2px var(--surface);
  rotate: 45deg;
}
.earlier {
  background: var(--text-muted);
  scale: 0.75;
}
.fault {
  top: calc(var(--middle) - 9px);
  padding-left: 14px;
  color: var(--danger);
  font-weight: 600;
  white-space: nowrap;
}
@container race (max-width: 480px) {
  .name {
    z-index: 1;
    display: flex;
    align-items: center;
    gap: 6px;
    height: 28px;
    margin: var(--space-1) 0 -32px;
  }
  .fault {
    padding-left: 12px;
    font-size: var(--text-xs);
  }
}
</style>
