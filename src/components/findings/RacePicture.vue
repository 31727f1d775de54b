<script setup lang="ts">
import { computed } from 'vue'
import type { Race } from '../../analysis/story/race'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { placeIn } from '../../ui/time-window'
import PlaceLink from '../kit/PlaceLink.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import { axisOfRace } from './race-layout'
import { valuesOfRace } from './race-values'
import RaceLane from './RaceLane.vue'
import RaceValues from './RaceValues.vue'

const { race } = defineProps<{ race: Race }>()
const axis = computed(() => axisOfRace(race))
const wrong = computed(() => race.older.write)
const right = computed(() => race.newer.write)
const values = computed(() => valuesOfRace(right.value, wrong.value))
const inBrief = (side: 'right' | 'wrong'): string =>
  values.value[side]
    .map(({ path, value }) => `${path && `${path}: `}${value ?? t('rollbacks.diff.absent')}`)
    .join(', ')
</script>

<template>
  <figure class="stack tight framed small race" :aria-label="t('story.race.label')">
    <div class="lanes">
      <span /><TimeAxis :length="axis.end - axis.start" />
      <RaceLane :lane="race.older" role-in-race="older" :axis="axis" />
      <RaceLane :lane="race.newer" role-in-race="newer" :axis="axis" />
      <div class="name truncate">
        <PlaceLink :id="wrong.placeId" class="mono" :write="wrong.number" :title="t('story.race.history')">{{
          wrong.place
        }}</PlaceLink>
      </div>
      <div class="value mono" aria-hidden="true">
        <span class="truncate" :style="placeIn(axis, axis.start, right.time)">{{ right.before }}</span>
        <span class="truncate right" :style="placeIn(axis, right.time, wrong.time)">{{
          inBrief('right')
        }}</span>
        <span
          class="truncate wrong"
          :style="placeIn(axis, wrong.time, race.endedBy === 'nothing' ? axis.end : race.wrong.end)"
          >{{ inBrief('wrong') }}</span
        >
      </div>
      <span />
      <p class="lasted num">
        {{ t(`story.race.for.${race.endedBy}`, { time: formatDuration(race.wrong.end - race.wrong.start) }) }}
      </p>
    </div>
    <RaceValues :values="values" />
  </figure>
</template>

<style scoped>
.race {
  container: race / inline-size;
}
.lanes {
  --lane: 52px;
  display: grid;
  grid-template-columns: fit-content(28%) minmax(0, 1fr);
  column-gap: var(--space-3);
}
.name {
  line-height: 26px;
}
.name a {
  font-weight: 600;
}
.value {
  position: relative;
  height: 26px;
  overflow: hidden;
  border-radius: 4px;
  background: var(--surface-sunken);
  color: var(--text-muted);
}
.value > span {
  position: absolute;
  min-width: 2px;
  font-size: var(--text-xs);
  line-height: 26px;
  text-indent: 6px;
}
.right {
  background: var(--success-soft);
  box-shadow: inset 2px 0 var(--success);
  color: var(--success);
}
.wrong {
  background: var(--danger-soft);
  box-shadow: inset 2px 0 var(--danger);
  color: var(--danger);
}
.lasted {
  padding-top: 2px;
  color: var(--danger);
  font-weight: 600;
  text-align: right;
}
@container race (max-width: 480px) {
  .lanes {
    --lane: 76px;
    position: relative;
    grid-template-columns: minmax(0, 1fr);
  }
  .name {
    position: absolute;
    bottom: -4px;
    max-width: 36%;
  }
}
</style>
